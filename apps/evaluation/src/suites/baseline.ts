import { type Blueprint, executorOf, specialistsOf } from "@tercet/contracts";

/** As many as a run of several steps would have between them. */
const BASELINE_TURNS = 200;

/** One tool loop: the executor's model, with its tools and approvals, given the whole goal once, and with no planner or critic. */
export function baselineOf(blueprint: Blueprint): Blueprint {
  const { model, effort } = blueprint.executor;
  // It is told all that the executors would have been between them.
  const allInstructions = new Set(
    specialistsOf(blueprint).flatMap((name) => executorOf(blueprint, name).instructions ?? []),
  );
  return {
    ...blueprint,
    planning: "none",
    plan: undefined,
    step: undefined,
    specialists: {},
    judging: "checks",
    final_review: false,
    on_exhausted: "fail",
    executor: { model, effort, instructions: [...allInstructions].join("\n") || undefined },
    critic: { model },
    approvals: { ...blueprint.approvals, plans: "never" },
    guardrails: { ...blueprint.guardrails, hard_stops: false },
    limits: {
      ...blueprint.limits,
      max_attempts: 1,
      max_turns: Math.max(blueprint.limits.max_turns, BASELINE_TURNS),
    },
  };
}
