import { isOverdue, movesByItself } from "@tercet/run";
import { followToEnd } from "../../following/follow.ts";
import { withSessionForRun } from "../../session/session.ts";
import { canAsk } from "../../terminal/ask.ts";

export function main(runId: string, options: { json?: boolean }): Promise<number> {
  return withSessionForRun(runId, async (session) => {
    // A goal that is still queued has no log to show.
    const status = await session.client.show(runId).then(
      (run) => (isOverdue(run, session.client.now()) ? "running" : run.status),
      () => "running" as const,
    );
    if (movesByItself(status) || (status === "waiting" && canAsk())) await session.ensureServices(runId);
    return followToEnd(runId, session, options);
  });
}
