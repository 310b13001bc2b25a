import { MAX_STEPS, type RunEvent } from "@tercet/contracts";
import { isAcceptedOrSkipped, isInherited, itemIdsOf, itemsOf } from "./queries.ts";
import type { Run, StepState } from "./run.ts";

// A rule looks at all of a run's steps, which is too slow and too large with 10,000 items. So while such a run is worked
// on, its state is *narrowed*: `steps` has only the items that are under way, the next few, and the latest that were
// accepted. Most decisions are the same on that state as on the whole one. The others are known by their events, and are
// made again on the whole state. Nothing of this is stored, and only the orchestrator ever sees a narrowed run.

/** The write check of an item compares it with the writes of this many before it. */
const ACCEPTED_KEPT = 100;
/** Items are moved this many at a time, so that most entries move none. */
const SLACK = 50;

export const isLargeBatch = ({ item_ids = [] }: StepState) => item_ids.length > MAX_STEPS;

export const isNarrowed = ({ steps }: Run) => steps.some(({ set_aside }) => set_aside);

/** Whether these events cannot be decided or folded without the items that the run has set aside. */
export function needsAllItems(run: Run, events: RunEvent[]): boolean {
  if (!isNarrowed(run)) return false;
  return events.some((event) => {
    if (["plan_adopted", "step_expanded", "run_ended", "stop_called"].includes(event.type)) return true;
    if ("task" in event && event.task.step_id === undefined) return true;
    if (!("step_id" in event) || event.step_id === undefined) return false;
    const state = run.steps.find(({ step }) => step.id === event.step_id);
    return !state || state.set_aside !== undefined;
  });
}

/** Sets aside the items that the next decision has no use for. Those that were accepted are given to `keep`, or dropped. */
export function narrowed(run: Run, keep?: (accepted: StepState) => void): Run {
  // The planner and the final review are told of every item.
  const isAboutWholeRun = [...run.awaited_tasks, ...run.deferred_tasks].some(
    ({ step_id }) => step_id === undefined,
  );
  if (run.ending || run.pending_stop || isAboutWholeRun) return run;
  return run.steps.filter(isLargeBatch).reduce((state, batch) => withBatchNarrowed(state, batch, keep), run);
}

function withBatchNarrowed(run: Run, batch: StepState, keep?: (accepted: StepState) => void): Run {
  const items = itemsOf(run, batch);
  const next = items.filter(isUnstarted);
  const accepted = items.filter(({ progress }) => progress.status === "accepted");
  // One decision starts no more items than can run at once, so it can never reach the end of those that it sees.
  const wanted = Math.min(run.blueprint.limits.max_parallel_steps, MAX_STEPS) + 1;
  const aside = batch.set_aside ?? { accepted: 0, unstarted: next.slice(wanted + SLACK), first_unstarted: 0 };

  const { unstarted, first_unstarted } = aside;
  const added =
    next.length < wanted ? unstarted.slice(first_unstarted, first_unstarted + wanted + SLACK) : [];
  if (batch.set_aside && added.length === 0) return run;

  const dropped = accepted.slice(0, -ACCEPTED_KEPT).filter(isOfNoFurtherUseIn(run));
  for (const item of dropped) keep?.(item);
  const gone = new Set([...dropped, ...(batch.set_aside ? [] : unstarted)]);
  const set_aside = {
    accepted: aside.accepted + dropped.length,
    unstarted,
    first_unstarted: first_unstarted + added.length,
  };
  const shown = new Map(
    [...items.filter((item) => !gone.has(item)), ...added].map((item) => [item.step.id, item]),
  );
  return withItemsInOrder(run, { ...batch, set_aside }, (id) => shown.get(id));
}

export const isUnstarted = ({ progress, attempts }: StepState) =>
  progress.status === "pending" && attempts.length === 0;

/** An accepted item still matters if a merge check may need its commands, or a task must list its writes. */
function isOfNoFurtherUseIn(run: Run): (item: StepState) => boolean {
  const unfinished = run.steps.filter((state) => !isAcceptedOrSkipped(state));
  const revisions = new Set(unfinished.map(({ revision }) => revision));
  const keysInDoubt = new Set(
    [...run.replaced_steps, ...run.steps]
      .filter(({ progress }) => progress.status !== "accepted")
      .flatMap(({ attempts }) =>
        attempts.flatMap(({ writes }) => writes.map((write) => write.idempotency_key)),
      ),
  );
  return ({ attempts, revision }) =>
    attempts.every((attempt) => {
      const areFoundByClaims = !isInherited(attempt) && revisions.size === 1 && revisions.has(revision);
      return (
        !attempt.result?.files?.changed.length &&
        attempt.writes.every(
          ({ outcome, idempotency_key }) =>
            areFoundByClaims && outcome === "succeeded" && !keysInDoubt.has(idempotency_key),
        )
      );
    });
}

/** The run with every item, given the accepted ones that were set aside. */
export function widened(run: Run, accepted: ReadonlyMap<string, StepState>): Run {
  return run.steps.reduce((state, { set_aside, ...batch }) => {
    if (!set_aside) return state;
    const others = [...set_aside.unstarted.slice(set_aside.first_unstarted), ...itemsOf(state, batch)];
    const byId = new Map(others.map((item) => [item.step.id, item]));
    return withItemsInOrder(state, batch, (id) => byId.get(id) ?? accepted.get(id));
  }, run);
}

function withItemsInOrder(run: Run, batch: StepState, itemOf: (id: string) => StepState | undefined): Run {
  const ids = itemIdsOf(batch);
  const items = [...ids].flatMap((id) => itemOf(id) ?? []);
  const steps = run.steps.flatMap((state) =>
    state.step.id === batch.step.id ? [batch, ...items] : ids.has(state.step.id) ? [] : [state],
  );
  return { ...run, steps };
}
