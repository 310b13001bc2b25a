import type { EventOf, LinkedStep } from "@tercet/contracts";
import { linkSteps } from "../plans/steps.ts";
import { isAcceptedOrSkipped, type Run, type StepState, stepOf } from "../state/run.ts";
import { withStepEnded } from "./steps.ts";

function newStepState(run: Run, step: LinkedStep, revision: number): StepState {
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
export function withAdoptedPlan(
  run: Run,
  { plan, revision, source }: EventOf<"plan_adopted">,
  at: string,
): Run {
  const added = linkSteps(plan.steps).map((step) => newStepState(run, step, revision));
  const unfinished = run.steps.filter((state) => !isAcceptedOrSkipped(state));
  return {
    ...run,
    plans: [...run.plans, { plan, source, because: run.escalations }],
    steps: [...run.steps.filter(isAcceptedOrSkipped), ...added],
    replaced_steps: [...run.replaced_steps, ...unfinished.map((state) => withStepEnded(state, at))],
    escalations: [],
    denied_plan: undefined,
    final_review: undefined,
  };
}

/** The item steps are placed right after their `for_each` step, in the order of its list. */
export function withBatchItems(run: Run, { step_id, items }: EventOf<"step_expanded">): Run {
  const parent = stepOf(run, step_id);
  const { for_each: _list, then_plan: _thenPlan, ...template } = parent.step;
  const known = new Map(run.steps.map((state) => [state.step.id, state]));
  const item_ids = items.map(({ id }) => id);
  const batch = [
    { ...parent, item_ids, progress: { status: "expanded" } as const },
    ...items.map(
      ({ id, item }) =>
        known.get(id) ?? {
          ...newStepState(run, { ...template, id }, parent.revision),
          batch: { step_id, item },
        },
    ),
  ];
  const inBatch = new Set(batch);
  return {
    ...run,
    steps: run.steps.flatMap((state) => (state === parent ? batch : inBatch.has(state) ? [] : [state])),
  };
}

export function withInheritedWork(run: Run, event: EventOf<"work_inherited">, at: string): Run {
  const {
    retry_of,
    adopted,
    clarifications,
    denials,
    landed = [],
    reported_harm = [],
    may_have_lost_writes,
  } = event;
  const stateOf = (given: (typeof event.steps)[number]) => ({
    ...newStepState(run, given.step, given.revision),
    ...given,
    // An attempt without a `run_id` was made by the run that is being retried. One from a still earlier run already
    // names that run.
    attempts: given.attempts.map((attempt) => ({ ...attempt, run_id: attempt.run_id ?? retry_of })),
  });
  return {
    ...run,
    retry_of,
    plans: adopted ? [adopted] : [],
    steps: event.steps
      .map(stateOf)
      .map((state) => (isAcceptedOrSkipped(state) ? withStepEnded(state, at) : state)),
    replaced_steps: event.replaced.map((given) => withStepEnded(stateOf(given), at)),
    clarifications,
    denials,
    landed_changes: landed,
    reported_harm,
    may_have_lost_writes,
  };
}
