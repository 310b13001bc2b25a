import type { EventOf } from "../events.ts";
import { type LinkedStep, linkSteps } from "../plan.ts";
import { isSettled, type Run, type StepState, stepOf } from "../run.ts";
import { close } from "./steps.ts";

function fresh(run: Run, step: LinkedStep, revision: number): StepState {
  const attempt_limit = run.blueprint.limits.max_attempts;
  return {
    step,
    revision,
    progress: { status: "pending" },
    attempts: [],
    attempt_limit,
    guidance: [],
    usage: {},
  };
}

/** A revision replaces what is unfinished, and keeps the rest with its outputs. */
export function adopt(run: Run, { plan, revision, source }: EventOf<"plan_adopted">, at: string): Run {
  const added = linkSteps(plan.steps).map((step) => fresh(run, step, revision));
  const unfinished = run.steps.filter((state) => !isSettled(state));
  return {
    ...run,
    plans: [...run.plans, { plan, source, because: run.escalations }],
    steps: [...run.steps.filter(isSettled), ...added],
    replaced: [...run.replaced, ...unfinished.map((state) => close(state, at))],
    escalations: [],
    denied_plan: undefined,
    final_review: undefined,
  };
}

/** The items stand after their step, in the order of its list. */
export function expand(run: Run, { step_id, items }: EventOf<"step_expanded">): Run {
  const parent = stepOf(run, step_id);
  const { for_each: _list, ...template } = parent.step;
  const known = new Map(run.steps.map((state) => [state.step.id, state]));
  const item_ids = items.map(({ id }) => id);
  const batch = [
    { ...parent, item_ids, progress: { status: "expanded" } as const },
    ...items.map(
      ({ id, item }) =>
        known.get(id) ?? { ...fresh(run, { ...template, id }, parent.revision), batch: { step_id, item } },
    ),
  ];
  const inBatch = new Set(batch);
  return {
    ...run,
    steps: run.steps.flatMap((state) => (state === parent ? batch : inBatch.has(state) ? [] : [state])),
  };
}

export function inherit(run: Run, event: EventOf<"work_inherited">, at: string): Run {
  const { retry_of, adopted, clarifications, denials, landed = [], may_have_lost_writes } = event;
  const stateOf = (given: (typeof event.steps)[number]) => ({
    ...fresh(run, given.step, given.revision),
    ...given,
    // The event names the run only of an attempt that is older still.
    attempts: given.attempts.map((attempt) => ({ ...attempt, run_id: attempt.run_id ?? retry_of })),
  });
  return {
    ...run,
    retry_of,
    plans: adopted ? [adopted] : [],
    steps: event.steps.map(stateOf).map((state) => (isSettled(state) ? close(state, at) : state)),
    replaced: event.replaced.map((given) => close(stateOf(given), at)),
    clarifications,
    denials,
    landed,
    may_have_lost_writes,
  };
}
