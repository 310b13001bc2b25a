import { loadRun, subjects, type Transport } from "@tercet/bus";
import {
  checkGoal,
  decodeGoal,
  findSizeProblem,
  type Goal,
  hashOf,
  InputError,
  isJsonObject,
  newRunId,
  orThrow,
} from "@tercet/contracts";

/** Refuses here what the orchestrator would refuse, so that a mistake does not use up its run id. */
export async function submitGoal(
  bus: Transport,
  given: Goal | string,
  { traceparent }: { traceparent?: string },
) {
  const checked = orThrow(checkGoal(typeof given === "string" ? { goal: given } : given), "The goal");
  const runId = checked.run_id ?? newRunId();
  const goal = { ...checked, run_id: runId };
  const body = Buffer.from(JSON.stringify(goal));
  const tooLarge = findSizeProblem(body.length);
  if (tooLarge) orThrow({ ok: false, problems: [tooLarge] }, "The goal");

  const hash = hashOf(goal);
  const existing = checked.run_id === undefined ? undefined : (await loadRun(bus, runId)).run;
  if (existing && existing.goal_hash !== hash) throw conflictError(runId);
  if (!existing) {
    const headers = traceparent && /^[\w-]+$/.test(traceparent) ? { traceparent } : undefined;
    await bus.publish(subjects.goals, body, { headers });
  }
  return { runId, hash };
}

export function conflictError(runId: string): InputError {
  return new InputError(
    `run_id "${runId}" is in conflict with an earlier, different goal. Choose another id.`,
  );
}

export async function isQueued(bus: Transport, runId: string): Promise<boolean> {
  return (await bus.read(subjects.goals)).some(({ body }) => {
    const decoded = decodeGoal(body);
    return decoded.ok && isJsonObject(decoded.value) && decoded.value.run_id === runId;
  });
}
