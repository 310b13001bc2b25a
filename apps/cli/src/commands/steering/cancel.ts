import { EXIT } from "../../process/exit-codes.ts";
import { withSessionForRun } from "../../session/session.ts";
import { printOutcome } from "../../terminal/outcome.ts";

export function main(runId: string, { text, json }: { text?: string; json?: boolean }): Promise<number> {
  return withSessionForRun(runId, async (session) => {
    // Without the roles, which would take up a paused run's tasks before it could be stopped.
    await session.ensureOrchestrator(runId);
    const run = await session.client.cancel(runId, { text });
    printOutcome(json ? run : { ...run, output: null }, { json });
    return EXIT.ok;
  });
}
