import type { Blueprint } from "@tercet/contracts";
import { describeCriterion, executorSettingsOf, modelChoiceOf, specialistsOf } from "@tercet/run";

/** The single loop gets about as many turns as all the steps of a planned run would have together. */
const BASELINE_TURNS = 200;

/**
 * Returns a blueprint for a single tool loop, with no planner and no critic. The executor's model keeps its
 * tools and approvals, and is given the whole goal once.
 */
export function baselineOf(blueprint: Blueprint): Blueprint {
  const choice = modelChoiceOf(blueprint.executor);
  // The single loop gets the instructions of every specialist.
  const allInstructions = new Set(
    specialistsOf(blueprint).flatMap((name) => executorSettingsOf(blueprint, name).instructions ?? []),
  );
  // Only the critic can apply checks, so the single loop is just told of them.
  if (blueprint.checks?.length)
    allInstructions.add(
      `The finished work must pass these checks:\n${blueprint.checks.map(describeCriterion).join("\n")}`,
    );
  return {
    ...blueprint,
    checks: undefined,
    planning: "none",
    plan: undefined,
    step: undefined,
    specialists: {},
    judging: "checks",
    final_review: false,
    on_exhausted: "fail",
    executor: { ...choice, instructions: [...allInstructions].join("\n") || undefined },
    critic: { ...choice, check_writes: false },
    approvals: { ...blueprint.approvals, plans: "never" },
    guardrails: { ...blueprint.guardrails, hard_stops: false },
    limits: {
      ...blueprint.limits,
      max_attempts: 1,
      max_turns: Math.max(blueprint.limits.max_turns, BASELINE_TURNS),
    },
  };
}
