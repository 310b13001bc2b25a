import { type SendFlags, sendToRun } from "./send-to-run.ts";

export function main(givenId: string, words: string[], flags: SendFlags): Promise<number> {
  return sendToRun(
    givenId,
    async (client) => {
      const sentAt = client.now().toISOString();
      const runId = await client.tell(givenId, words.join(" "));
      const { continues, started_at } = await client.show(runId);
      const isNewRun = continues !== null && started_at >= sentAt;
      const notice = isNewRun ? `Run ${continues} had ended, so ${runId} continues it.` : `Told ${runId}.`;
      return { runId, isNewRun, notice };
    },
    flags,
  );
}
