import { InputError } from "@tercet/base";
import { findRetryObstacle } from "@tercet/run";
import { followOrDetach } from "../../following/follow.ts";
import { DETACH_NEEDS_A_STACK, withSessionForRun } from "../../session/session.ts";

interface RetryFlags {
  setup?: string | false;
  text?: string;
  detach?: boolean;
  json?: boolean;
}

export function main(oldId: string, { setup, text, detach, json }: RetryFlags): Promise<number> {
  return withSessionForRun(oldId, async (session) => {
    if (detach && session.isTemporary) throw new InputError(DETACH_NEEDS_A_STACK);
    // This check comes before any service starts, because the services would carry on a run that is only
    // paused.
    const obstacle = findRetryObstacle(await session.client.show(oldId));
    if (obstacle) throw new InputError(obstacle);
    await session.ensureServices(oldId);
    const runId = await session.client.retry(oldId, { setup, text });
    await session.ensureServices(runId);
    return followOrDetach(runId, session, { detach, json });
  });
}
