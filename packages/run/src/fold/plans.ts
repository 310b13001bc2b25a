import type { EventOf, LinkedStep } from "@tercet/contracts";
import { linkSteps } from "../plans/steps.ts";
import { isAcceptedOrSkipped, itemsOf, stepOf } from "../state/queries.ts";
import type { Run, StepState } from "../state/run.ts";
import { withMessages, withMessagesRead } from "./messages.ts";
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

/** A revision keeps what is finished, with its outputs. It replaces the rest, apart from the steps that it names as unchanged. */
export function withAdoptedPlan(
  run: Run,
  { plan, revision, source, unchanged_step_ids = [] }: EventOf<"plan_adopted">,
  at: string,
): Run {
  const planned = linkSteps(plan.steps).flatMap((step) => {
    if (!unchanged_step_ids.includes(step.id)) return [newStepState(run, step, revision)];
    const unchanged = stepOf(run, step.id);
    return [unchanged, ...itemsOf(run, unchanged)];
  });
  const isPlanned = new Set(planned);
  const others = run.steps.filter((state) => !isPlanned.has(state));
  const replaced = others.filter((state) => !isAcceptedOrSkipped(state));
  // The plan that a goal or a blueprint brings was written before any message.
  const isGiven = run.plans.length === 0 && source !== "planner";
  return {
    ...(isGiven ? run : withMessagesRead(run)),
    plans: [...run.plans, { plan, source, because: isGiven ? [] : run.escalations }],
    steps: [...others.filter(isAcceptedOrSkipped), ...planned],
    replaced_steps: [...run.replaced_steps, ...replaced.map((state) => withStepEnded(state, at))],
    escalations: isGiven ? run.escalations.filter(({ is_message }) => is_message) : [],
    denied_plan: undefined,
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
    previous_span,
    adopted,
    clarifications,
    denials,
    landed = [],
    reported_harm = [],
    may_have_lost_writes,
    is_follow_up,
    first_run_id = retry_of,
    answers = [],
    messages = [],
    signals = [],
  } = event;
  const stateOf = (given: (typeof event.steps)[number]) => ({
    ...newStepState(run, given.step, given.revision),
    ...given,
    // An attempt without a `run_id` was made by the run that is being retried. One from a still earlier run already
    // names that run.
    attempts: given.attempts.map((attempt) => ({ ...attempt, run_id: attempt.run_id ?? retry_of })),
  });
  return {
    ...withMessages(run, messages),
    previous_run: { run_id: retry_of, link: is_follow_up ? "message" : "retry", span: previous_span },
    first_run_id,
    earlier_answers: answers,
    kept_signals: signals,
    plans: adopted ? [adopted] : [],
    steps: event.steps
      .map(stateOf)
      .map((state) => (isAcceptedOrSkipped(state) ? withStepEnded(state, at) : state)),
    replaced_steps: event.replaced.map((given) => withStepEnded(stateOf(given), at)),
    clarifications,
    denials,
    landed_changes: landed,
    inherited_landings: landed.length,
    reported_harm,
    may_have_lost_writes,
  };
}
