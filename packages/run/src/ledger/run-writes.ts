import { canonicalJson } from "@tercet/base";
import type { Attempt, EarlierWrite, ExecuteTask, RecordedWrite } from "@tercet/contracts";
import { isInherited, itemIdsOf, itemsOf, withoutItems } from "../state/queries.ts";
import type { Run, StepState } from "../state/run.ts";
import { withoutResolvedDoubts } from "./journal-writes.ts";

export interface RunWrite {
  write: RecordedWrite;
  by: StepState;
  attempt: Attempt;
}

/** Every record of a write in a run and in the runs that it retries. */
export function writesOfRun(run: Run): RunWrite[] {
  // This runs for every task, and with hundreds of items `flatMap` took a third of all the rules' time.
  const all: RunWrite[] = [];
  for (const by of [...run.replaced_steps, ...run.steps])
    for (const attempt of by.attempts) for (const write of attempt.writes) all.push({ write, by, attempt });
  return withoutResolvedDoubts(all, ({ write }) => write);
}

/** For a list that people or models read. A write that was counted for a second step stands in it once. */
export function distinctWrites(writes: RunWrite[]): RecordedWrite[] {
  return [...new Map(writes.map(({ write }) => [write.idempotency_key, write])).values()];
}

type StepLedger = Pick<
  ExecuteTask,
  | "scope"
  | "earlier_writes"
  | "identical_step_ids"
  | "denied_calls"
  | "may_have_lost_writes"
  | "times_restored"
>;

/** What the executor needs from the run's log in order to decide about a step's writes. */
export function ledgerFor(run: Run, state: StepState): StepLedger {
  const ownerOf = ownerFinder(run, state);
  const earlier_writes = writesOfRun(run).flatMap((earlier): EarlierWrite[] => {
    const { write, by, attempt } = earlier;
    if (attempt === state.attempts.at(-1)) return [];
    const belongs_to = ownerOf(earlier);
    const mattersOnlyIfSame =
      belongs_to === "another_item" || (belongs_to === "other_work" && write.outcome === "succeeded");
    // These writes are found through their claims on the bus. Listing them too would make each task of a long plan as
    // long as the plan.
    const isOfThisPlan = by.revision === state.revision && !isInherited(attempt);
    return mattersOnlyIfSame && isOfThisPlan ? [] : [{ ...write, belongs_to }];
  });
  const denied = [...run.denials, ...run.answers.filter(({ choice }) => choice === "expired")].flatMap(
    ({ step_id, call }) => (call && step_id === state.step.id ? [call] : []),
  );
  return {
    denied_calls: denied.length > 0 ? denied : undefined,
    scope: run.goal.scope,
    earlier_writes,
    identical_step_ids: identicalStepIds(run, state),
    may_have_lost_writes: run.may_have_lost_writes,
    times_restored: run.times_held_after_restore,
  };
}

/** A retried run, or a revision, has a new state for a step that it takes over unchanged. It is still that step. */
function isSameStep(a: StepState, b: StepState): boolean {
  return (
    a === b ||
    (a.step.id === b.step.id && canonicalJson([a.step, a.batch]) === canonicalJson([b.step, b.batch]))
  );
}

function ownerFinder(run: Run, state: StepState): (earlier: RunWrite) => EarlierWrite["belongs_to"] {
  const current = new Map(run.steps.map((other) => [other.step.id, other]));
  const isAccepted = (by: StepState) => {
    const now = current.get(by.step.id);
    if (now?.progress.status !== "accepted" || !isSameStep(now, by)) return false;
    // A new batch may be going over the finished items of one that was left unfinished.
    const parent = by.batch && current.get(by.batch.step_id);
    return !(state.batch && by.batch) || (parent !== undefined && itemIdsOf(parent).has(by.step.id));
  };
  const acceptedKeys = new Set(
    run.steps
      .filter(isAccepted)
      .flatMap(({ attempts }) =>
        attempts.flatMap(({ writes }) => writes.map((write) => write.idempotency_key)),
      ),
  );

  return ({ write, by, attempt }) => {
    if (isSameStep(by, state)) return "this_step";
    if (state.batch && by.batch?.step_id === state.batch.step_id) {
      // After a revision the same item may come back in a step that is worded otherwise.
      const isSameItem = canonicalJson(by.batch.item) === canonicalJson(state.batch.item);
      if (!isSameItem || current.get(by.step.id) === by) return "another_item";
    }
    const isUnjudged = attempt.ended_at === undefined && !isInherited(attempt);
    return isUnjudged || isAccepted(by) || acceptedKeys.has(write.idempotency_key)
      ? "other_work"
      : "unaccepted_work";
  };
}

/** Only people write `call` steps. The items of one batch are one step, so a duplicate in its list is not meant. */
function identicalStepIds(run: Run, { step, batch }: StepState): string[] | undefined {
  if (!step.call) return undefined;
  const planned = withoutItems(run.steps);
  const own = planned.find((other) => other.step.id === (batch?.step_id ?? step.id));
  const asWritten = (state: StepState | undefined) => canonicalJson([state?.step.call, state?.step.for_each]);
  const written = asWritten(own);
  const ids = planned
    .filter(
      (other) => other !== own && other.step.call?.tool === step.call?.tool && asWritten(other) === written,
    )
    .flatMap((other) => [other, ...itemsOf(run, other)])
    .map((other) => other.step.id);
  return ids.length > 0 ? ids : undefined;
}
