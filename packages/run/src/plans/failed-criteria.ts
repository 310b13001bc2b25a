import type { Criterion, CriterionResult } from "@tercet/contracts";

/**
 * What kinds of test failed, in words from a fixed list. A criterion's name is written by a person or a model, and so
 * may not go where contents may not.
 */
export function failedCriterionTypesOf(results: CriterionResult[], criteria: Criterion[]): string[] {
  const failed = results.filter(({ passed }) => !passed);
  return [...new Set(failed.map((result) => typeOf(result, criteria)))];
}

function typeOf({ name, by_model = false, score }: CriterionResult, criteria: Criterion[]): string {
  if (score !== undefined) return "rubric";
  const criterion = criteria.find((given) => given.name === name && (given.type === "custom") === by_model);
  if (criterion) return criterion.type;
  if (!by_model) return "built_in";
  return name === "done_when" || name === "goal" ? name : "acceptance";
}
