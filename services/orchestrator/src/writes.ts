import {
  canonicalJson,
  type ExecuteTask,
  type RecordedWrite,
  type Run,
  type StepState,
} from "@tercet/contracts";

export interface Made {
  write: RecordedWrite;
  by: StepState;
}

/** Every write, without those whose unknown outcome a later attempt has settled. */
export function writesOf(run: Run): Made[] {
  const made = [...run.replaced, ...run.steps].flatMap((by) =>
    by.attempts.flatMap(({ writes }) => writes.map((write) => ({ write, by }))),
  );
  const keys = new Set(
    made.flatMap(({ write }) => (write.outcome === "succeeded" ? [write.idempotency_key] : [])),
  );
  return made.filter(({ write }) => write.outcome === "succeeded" || !keys.has(write.idempotency_key));
}

/** What a write of this step's present attempt might repeat. Other steps of the same plan write on purpose. */
export function earlierWrites(run: Run, state: StepState): ExecuteTask["earlier_writes"] {
  const own = new Set(state.attempts.at(-1)?.writes);
  return writesOf(run)
    .filter(({ write, by }) =>
      by === state ? !own.has(write) : by.revision < state.revision || by.revision === 0,
    )
    .map((made) => ({ ...made.write, is_separate: isSeparate(run, made, state) }));
}

/** Whether an earlier write is known to belong to other work than this step's. */
function isSeparate(run: Run, { write, by }: Made, state: StepState): boolean {
  const batchOf = ({ step }: StepState) => run.steps.find(({ item_ids }) => item_ids?.includes(step.id));
  const now = run.steps.find(
    ({ step, batch }) => step.id === by.step.id && canonicalJson(batch) === canonicalJson(by.batch),
  );
  if (now === state) return false;
  if (now && state.batch && batchOf(now) === batchOf(state)) return true;
  // A step of a retried run stands for the one that has been accepted in its place.
  const doer = by.revision === 0 && now?.revision === 1 ? now : by;
  if (doer.progress.status !== "accepted" || write.outcome === "unknown") return false;
  // A new batch may be going over the finished items of an unfinished one.
  return !(state.batch && doer.batch && !batchOf(doer));
}
