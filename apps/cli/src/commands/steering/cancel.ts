import { EXIT } from "../../process/exit-codes.ts";
import { withSessionForRun } from "../../session/session.ts";
import { printOutcome, printResult } from "../../terminal/outcome.ts";
import { printTraceWarnings } from "../../terminal/trace-link.ts";

export function main(runId: string, { text, json }: { text?: string; json?: boolean }): Promise<number> {
  return withSessionForRun(runId, async (session) => {
    // The other services are not started, because they would begin a paused run's tasks before the run could
    // be cancelled.
    await session.ensureOrchestrator(runId);
    const run = await session.client.cancel(runId, { text });
    if (session.isSubmitOnly) printResult(await session.client.result(runId), { json });
    else {
      printOutcome(json ? run : { ...run, output: null, result: null }, { json });
      await printTraceWarnings(run, session);
    }
    return EXIT.ok;
  });
}
