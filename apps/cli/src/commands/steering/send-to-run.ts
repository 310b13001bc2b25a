import type { Client } from "@tercet/client";
import { followOrDetach, followToEnd } from "../../following/follow.ts";
import { EXIT } from "../../process/exit-codes.ts";
import { withSessionForRun } from "../../session/session.ts";
import { printJson, printNotice } from "../../terminal/output.ts";
import { commandName } from "../../terminal/run-summary.ts";

export interface SendFlags {
  detach?: boolean;
  json?: boolean;
}

interface Sent {
  /** The run that has the command. */
  runId: string;
  /** The command has started that run. */
  isNewRun?: boolean;
  notice: string;
}

/** Sends a message or a signal. The run is then followed if it is new, or if it would not move without this command. */
export async function sendToRun(
  givenId: string,
  send: (client: Client) => Promise<Sent>,
  { detach, json }: SendFlags,
): Promise<number> {
  const { runId, isNewRun, since, exitCode } = await withSessionForRun(givenId, async (session) => {
    // The other services are started only afterwards, because they would go on with a paused run's writes first.
    await session.ensureOrchestrator(givenId);
    const since = session.client.now().toISOString();
    const sent = await send(session.client);
    printNotice(sent.notice);
    if (!detach && (session.isTemporary || sent.isNewRun)) return { ...sent, since, exitCode: undefined };
    if (detach) await followOrDetach(sent.runId, session, { detach, json });
    else if (json) printJson(await session.client.show(sent.runId));
    printNotice(
      `${session.isTemporary ? "The run is paused. Carry it on" : "Follow the run"} with: ${commandName()} watch ${sent.runId}`,
    );
    return { ...sent, since, exitCode: EXIT.ok };
  });
  return (
    exitCode ??
    withSessionForRun(givenId, async (session) => {
      await session.ensureServices(givenId);
      await session.ensureServices(runId);
      return followToEnd(runId, session, { json, since: isNewRun ? undefined : since });
    })
  );
}
