import { type Blueprint, DEFAULT_SPECIALIST, type Goal, type Plan, type StepPolicy } from "@tercet/contracts";
import { hasPlanner, specialistsOf, toolPolicyOf } from "./roles.ts";

/** With no planner, the goal runs as a single step with this id. */
const ONLY_STEP_ID = "goal";

export function stepPolicyOf(blueprint: Blueprint): StepPolicy {
  const { last_step } = blueprint;
  return {
    executors: Object.fromEntries(
      specialistsOf(blueprint).map((name) => [name, toolPolicyOf(blueprint, name)]),
    ),
    last_step: last_step && {
      specialist: last_step.specialist,
      required_tools: (last_step.criteria ?? []).flatMap((criterion) =>
        criterion.type === "tool_called" ? [criterion.expected] : [],
      ),
    },
    checks_only: blueprint.judging === "checks",
    then_plan_obstacle: hasPlanner(blueprint)
      ? undefined
      : "the blueprint has no planner; give it planning: model",
  };
}

/** The plan that a run starts with, unless the planner is to make it. */
export function givenPlanOf(blueprint: Blueprint, goal: Goal): Plan | undefined {
  const written = goal.plan ?? blueprint.plan;
  if (written || hasPlanner(blueprint)) return written;
  const { criteria = [{ name: "has output", type: "output_exists" }], ...stepFields } = blueprint.step ?? {};
  const inputs = goal.input === undefined ? [] : ["/input"];
  return { steps: [{ id: ONLY_STEP_ID, description: goal.goal, inputs, criteria, ...stepFields }] };
}

/** The run has neither a planner nor a written plan. */
export const isGoalOnlyStep = ({ blueprint, goal }: { blueprint: Blueprint; goal: Goal }) =>
  !hasPlanner(blueprint) && !goal.plan && !blueprint.plan;

/** A deployment that runs only given plans may have no default executor, so setup goes where the first step will. */
export function specialistForSetup({ blueprint, goal }: { blueprint: Blueprint; goal: Goal }): string {
  return givenPlanOf(blueprint, goal)?.steps.find(({ wait }) => !wait)?.specialist ?? DEFAULT_SPECIALIST;
}
