import { countWithNoun } from "@tercet/base";
import { EXIT } from "../../process/exit-codes.ts";
import { refuseIfNothingHasRun, Session } from "../../session/session.ts";
import { printJson, printNotice } from "../../terminal/output.ts";
import { commandName } from "../../terminal/run-summary.ts";

export async function main({ json }: { json?: boolean }): Promise<number> {
  refuseIfNothingHasRun(process.env);
  return Session.use(async (session) => {
    const { client, signal } = session;
    // The orchestrator fires schedules and reads triggers, so that a tick or an event that was missed starts its
    // run now, while the run can still be held.
    await session.ensureOrchestrator(undefined, { lasting: true });
    const heldRuns = await client.holdUnfinishedRuns({ signal }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (!heldRuns) {
      printNotice(
        `Some runs may not be held yet. Before you start an executor, run again: ${commandName()} hold`,
      );
      return EXIT.interrupted;
    }
    if (json) printJson(heldRuns);
    printNotice(
      `Held ${countWithNoun(heldRuns.length, "unfinished run")}. The other services can now be started.`,
    );
    if (heldRuns.length > 0) printNotice(`See them with: ${commandName()} inbox`);
    return EXIT.ok;
  });
}
