import { type SendFlags, sendToRun } from "./send-to-run.ts";

export function main(givenId: string, words: string[], flags: SendFlags): Promise<number> {
  return sendToRun(
    givenId,
    {
      name: "the message",
      send: (client) => client.tell(givenId, words.join(" ")),
      describe({ run_id, continues, started_at }, sentAt) {
        const isNewRun = continues !== null && started_at >= sentAt;
        const notice = isNewRun
          ? `Run ${continues} had ended, so ${run_id} continues it.`
          : `Told ${run_id}.`;
        return { isNewRun, notice };
      },
    },
    flags,
  );
}
