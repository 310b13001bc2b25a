import { ForbiddenError, FullError, loadRun, QUEUES, streamOf, subjects, type Transport } from "@tercet/bus";
import {
  checkGoal,
  findSizeProblem,
  type Goal,
  hashOf,
  type InputError,
  newRunId,
  orThrow,
  Role,
} from "@tercet/contracts";
import { uploadFolder, withRepository } from "@tercet/workspace";
import { RefusedError } from "./errors.ts";

export interface SubmitOptions {
  traceparent?: string;
  /** A folder, which is uploaded as the run's workspace. */
  workspace?: string;
}

/** Refuses here what the orchestrator would refuse, so that a mistake does not use up its run id. */
export async function submitGoal(
  bus: Transport,
  given: Goal | string,
  { traceparent, workspace: folder }: SubmitOptions,
) {
  const checked = orThrow(checkGoal(typeof given === "string" ? { goal: given } : given), "The goal");
  const runId = checked.run_id ?? newRunId();
  const snapshot =
    folder === undefined
      ? undefined
      : await withRepository(bus.blobs, runId, (repository) => uploadFolder(repository, folder));
  const goal = {
    ...checked,
    run_id: runId,
    ...(snapshot && { workspace: { ...checked.workspace, snapshot } }),
  };
  const body = Buffer.from(JSON.stringify(goal));
  const tooLarge = findSizeProblem(body.length);
  if (tooLarge) orThrow({ ok: false, problems: [tooLarge] }, "The goal");

  const hash = hashOf(goal);
  const existing =
    checked.run_id === undefined ? undefined : (await loadRun(bus, runId).catch(unlessForbidden))?.run;
  if (existing && existing.goal_hash !== hash) throw conflictError(runId);
  if (existing) return { runId, hash, existing };
  await refuseIfFull(bus);
  const headers = traceparent && /^[\w-]+$/.test(traceparent) ? { traceparent } : undefined;
  return { runId, hash, sequence: await bus.publish(subjects.goals, body, { headers }) };
}

/** A client that may only submit cannot look first. The orchestrator still makes every check. */
function unlessForbidden(error: unknown): undefined {
  if (error instanceof ForbiddenError) return undefined;
  throw error;
}

/** A stream counts as full while it still has some room, so a burst of goals can share one look. */
const ROOM_LASTS_MS = 250;
const lastLooks = new WeakMap<Transport, { atMs: number; look: Promise<void> }>();

async function refuseIfFull(bus: Transport): Promise<void> {
  const last = lastLooks.get(bus);
  const isFresh = last && performance.now() - last.atMs < ROOM_LASTS_MS;
  const current = isFresh ? last : { atMs: performance.now(), look: lookForRoom(bus).catch(unlessForbidden) };
  lastLooks.set(bus, current);
  await current.look.catch((error: unknown) => {
    lastLooks.delete(bus);
    throw error;
  });
}

/** The goals queue may have room when the streams that a run needs have none. */
async function lookForRoom(bus: Transport): Promise<void> {
  const needed = ["events", "journal", "reports", ...Role.options.flatMap((role) => QUEUES[role])];
  const states = await Promise.all(needed.map((stream) => bus.stateOf(stream)));
  const full = needed.find((_, index) => states[index]?.full);
  if (full) throw new FullError(`the stream ${bus.namespace}_${streamOf(full)} is at its limit`);
}

export function conflictError(runId: string): InputError {
  return new RefusedError(
    `run_id "${runId}" is in conflict with an earlier, different goal. Choose another id.`,
  );
}
