import { findUnsafeJson, type Json, type JsonObject, messageOf, tryParseJson } from "@tercet/base";
import type { Blueprint, Criterion, Goal, Plan } from "@tercet/contracts";
import { compileSchema, WorkBudget } from "@tercet/matching";
import { mergeCriteria } from "./criteria.ts";

// A run with an `output` schema has a result: the output of its plan's last step.

interface Terms {
  goal: Goal;
  blueprint: Blueprint;
}

/** A goal's schema holds beside its blueprint's, and cannot take that one's place. */
export function outputSchemasOf({ goal, blueprint }: Terms) {
  return [blueprint.output, goal.output].filter((schema) => schema !== undefined);
}

export function resultCriteriaOf(terms: Terms): Criterion[] {
  return outputSchemasOf(terms).map((expected) => ({ name: "result", type: "json_schema", expected }));
}

/**
 * Holds the last step to the schemas, so that an answer that does not fit costs an attempt and not a replan. Only a
 * model can mend its answer, so any other last step is checked when the run ends.
 */
export function withResultCriteria(plan: Plan, terms: Terms): Plan {
  const last = plan.steps.at(-1);
  const criteria = resultCriteriaOf(terms);
  if (!last || criteria.length === 0 || last.call || last.wait || last.for_each || last.then_plan)
    return plan;
  return {
    ...plan,
    steps: plan.steps.with(-1, { ...last, criteria: mergeCriteria(last.criteria, criteria) }),
  };
}

/** An output as a value that fits every schema, or why there is none. Many tools and models give JSON as text. */
export function resultFrom(output: Json, terms: Terms): { result: Json } | { problem: string } {
  const parsed = typeof output === "string" ? tryParseJson(output) : undefined;
  const forms = parsed === undefined || findUnsafeJson(parsed) ? [output] : [parsed, output];
  const problems: string[] = [];
  for (const result of forms) {
    const problem = outputSchemasOf(terms)
      .map((expected) => findSchemaMismatchAsItIs(expected, result))
      .find(Boolean);
    if (!problem) return { result };
    problems.push(problem);
  }
  return { problem: problems[0] ?? "" };
}

function findSchemaMismatchAsItIs(schema: JsonObject, value: Json): string | undefined {
  try {
    return compileSchema(schema)(value, WorkBudget.forValue(value));
  } catch (error) {
    return `it could not be checked: ${messageOf(error)}`;
  }
}
