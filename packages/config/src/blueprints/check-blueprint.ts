import { messageOf, quote } from "@tercet/base";
import { type Blueprint, type Criterion, DEFAULT_SPECIALIST, type Rubric } from "@tercet/contracts";
import { compileInputSchema, OverLimitError } from "@tercet/matching";
import {
  findChecksProblems,
  findOutputProblems,
  findPlanProblems,
  findStepProblems,
  givenPlanOf,
  hasPlanner,
  stepPolicyOf,
} from "@tercet/run";

/**
 * Finds the mistakes that the zod schema cannot see: keys that contradict each other, and names that refer to nothing.
 */
export function findBlueprintProblems(blueprint: Blueprint): string[] {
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
    ...findOwnPlanProblems(blueprint),
    ...findLastStepProblems(blueprint),
    ...findChecksProblems(blueprint.checks, stepPolicyOf(blueprint)),
    ...findInputSchemaProblems(blueprint),
    ...findOutputProblems(blueprint.output),
    ...(critic.rubric ? findRubricProblems(critic.rubric) : []),
  ];
}

function findOwnPlanProblems(blueprint: Blueprint): string[] {
  const plan = givenPlanOf(blueprint, { goal: "any" });
  const context = { keptIds: [], policy: stepPolicyOf(blueprint) };
  return (plan ? findPlanProblems(plan, context) : []).map((problem) =>
    blueprint.plan ? `plan.${problem}` : problem.replace("steps[0]", "step"),
  );
}

function findLastStepProblems(blueprint: Blueprint): string[] {
  const { specialist, criteria = [] } = blueprint.last_step ?? {};
  if (!specialist) return [];
  const ownCriteria: Criterion[] = criteria.length > 0 ? criteria : [{ name: "any", type: "output_exists" }];
  const step = { id: "last", description: "any", specialist, criteria: ownCriteria };
  return findStepProblems(step, stepPolicyOf(blueprint)).map((problem) => `last_step.${problem}`);
}

function findInputSchemaProblems({ input }: Blueprint): string[] {
  try {
    if (input) compileInputSchema(input);
    return [];
  } catch (error) {
    const flaw = error instanceof OverLimitError ? "is too costly to check" : "is not a valid JSON Schema";
    return [`input ${flaw}: ${messageOf(error)}`];
  }
}

function findRubricProblems({ criteria, examples }: Rubric): string[] {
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
