import { findRetryObstacle, InputError } from "@tercet/contracts";
import { EXIT } from "../exit-codes.ts";
import { followToEnd } from "../follow.ts";
import { DETACH_NEEDS_A_STACK, sessionForRun } from "../session.ts";
import { print, printJson } from "../terminal/output.ts";

export function main(oldId: string, { detach, json }: { detach?: boolean; json?: boolean }): Promise<number> {
  return sessionForRun(oldId, async (session) => {
    if (detach && session.temporary) throw new InputError(DETACH_NEEDS_A_STACK);
    // Before any service starts, since they would carry on a run that is only paused.
    const obstacle = findRetryObstacle(await session.client.show(oldId));
    if (obstacle) throw new InputError(obstacle);
    await session.ensureServices(oldId);
    const runId = await session.client.retry(oldId);
    await session.ensureServices(runId);
    if (!detach) return followToEnd(runId, session, { json });
    if (json) printJson({ run_id: runId });
    else print(runId);
    return EXIT.ok;
  });
}
