import type { Client } from "@tercet/client";
import type { RunView } from "@tercet/contracts";
import { followOrDetach, followToEnd } from "../../following/follow.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { withSessionForRun } from "../../session/session.ts";
import { printJson, printNotice } from "../../terminal/output.ts";
import { commandName } from "../../terminal/run-summary.ts";

export interface SendFlags {
  detach?: boolean;
  json?: boolean;
}

interface Sending {
  /** Such as "the message". */
  name: string;
  /** Resolves to the id of the run that has the command. */
  send(client: Client): Promise<string>;
  /** Says what the command did to that run. `isNewRun` means that the command has started it. */
  describe(run: RunView, sentAt: string): { notice: string; isNewRun?: boolean };
}

/** Sends a message or a signal. The run is then followed if it is new, or if it would not move without this command. */
export async function sendToRun(
  givenId: string,
  { name, send, describe }: Sending,
  { detach, json }: SendFlags,
): Promise<number> {
  const { runId, since, exitCode } = await withSessionForRun(givenId, async (session) => {
    // The other services are started only afterwards, because they would go on with a paused run's writes first.
    await session.ensureOrchestrator(givenId);
    const since = session.client.now().toISOString();
    const runId = await send(session.client);
    if (session.isSubmitOnly) {
      printNotice(`Run ${runId} has ${name}.`);
      return { runId, exitCode: await followOrDetach(runId, session, { detach: true, json }) };
    }
    const run = await session.client.show(runId);
    const { notice, isNewRun } = describe(run, since);
    printNotice(notice);
    if (!detach && (session.isTemporary || isNewRun)) return { runId, since: isNewRun ? undefined : since };
    if (detach) await followOrDetach(runId, session, { detach, json });
    else if (json) printJson(run);
    printNotice(
      `${session.isTemporary ? "The run is paused. Carry it on" : "Follow the run"} with: ${commandName()} watch ${runId}`,
    );
    return { runId, exitCode: EXIT.ok };
  });
  return (
    exitCode ??
    withSessionForRun(givenId, async (session) => {
      await session.ensureServices(givenId);
      await session.ensureServices(runId);
      return followToEnd(runId, session, { json, since });
    })
  );
}
