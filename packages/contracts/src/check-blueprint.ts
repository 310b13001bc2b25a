import { type Blueprint, hasPlanner, specialistsOf, toolTermsOf } from "./blueprint.ts";
import { findPlanProblems, type StepTerms } from "./check-plan.ts";
import type { Goal } from "./goal.ts";
import { compileInputSchema } from "./matchers.ts";
import { DEFAULT_SPECIALIST } from "./names.ts";
import type { Plan } from "./plan.ts";
import { quote } from "./problems.ts";
import type { Rubric } from "./rubric.ts";
import { messageOf } from "./text.ts";
import { OverLimitError } from "./work-budget.ts";

/** The id of the step that a goal is when there is no planner. */
const ONLY_STEP = "goal";

export function stepTermsOf(blueprint: Blueprint): StepTerms {
  return {
    executors: Object.fromEntries(
      specialistsOf(blueprint).map((name) => [name, toolTermsOf(blueprint, name)]),
    ),
    checks_only: blueprint.judging === "checks",
  };
}

/** The plan that a run starts with, unless the planner is to make it. */
export function givenPlanOf(blueprint: Blueprint, goal: Goal): Plan | undefined {
  const written = goal.plan ?? blueprint.plan;
  if (written || hasPlanner(blueprint)) return written;
  const { criteria = [{ name: "has output", type: "output_exists" }], ...terms } = blueprint.step ?? {};
  const inputs = goal.input === undefined ? [] : ["/input"];
  return { steps: [{ id: ONLY_STEP, description: goal.goal, inputs, criteria, ...terms }] };
}

/** What a schema cannot see: keys that contradict each other, and names that lead nowhere. */
export function findBlueprintFlaws(blueprint: Blueprint): string[] {
  const { plan, step, specialists, critic, judging, on_exhausted } = blueprint;
  const conflicts = {
    "step needs planning: none": step && !plan && hasPlanner(blueprint),
    "step and plan cannot both hold; remove one": step && plan,
    "on_exhausted cannot be replan, since there is no planner":
      on_exhausted === "replan" && !hasPlanner(blueprint),
    "critic.rubric needs a model to score it, and judging is checks": critic.rubric && judging === "checks",
    [`specialists.${DEFAULT_SPECIALIST} is the executor itself; choose another name`]: Object.hasOwn(
      specialists,
      DEFAULT_SPECIALIST,
    ),
  };
  return [
    ...Object.entries(conflicts).flatMap(([flaw, holds]) => (holds ? [flaw] : [])),
    ...planFlaws(blueprint),
    ...inputFlaws(blueprint),
    ...(critic.rubric ? rubricFlaws(critic.rubric) : []),
  ];
}

function planFlaws(blueprint: Blueprint): string[] {
  const plan = givenPlanOf(blueprint, { goal: "any" });
  const context = { keptIds: [], terms: stepTermsOf(blueprint) };
  return (plan ? findPlanProblems(plan, context) : []).map((problem) =>
    blueprint.plan ? `plan.${problem}` : problem.replace("steps[0]", "step"),
  );
}

function inputFlaws({ input }: Blueprint): string[] {
  try {
    if (input) compileInputSchema(input);
    return [];
  } catch (error) {
    const flaw = error instanceof OverLimitError ? "is too costly to check" : "is not a valid JSON Schema";
    return [`input ${flaw}: ${messageOf(error)}`];
  }
}

function rubricFlaws({ criteria, examples }: Rubric): string[] {
  const names = Object.keys(criteria);
  if (names.length === 0) return ["critic.rubric.criteria needs at least one criterion"];
  return examples.flatMap(({ scores }, index) =>
    Object.keys(scores)
      .filter((name) => !names.includes(name))
      .map(
        (name) =>
          `critic.rubric.examples[${index}] scores ${quote(name)}, which is not one of: ${names.join(", ")}`,
      ),
  );
}
