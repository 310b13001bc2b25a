import {
  Criterion,
  check,
  InputError,
  isJsonObject,
  orThrow,
  type StepView,
  tryJson,
} from "@tercet/contracts";
import type { Takes } from "./tool-schemas.ts";

/** Models pass back what they were given in many forms, and often as JSON in a string. */

export function stepIdIn(given: Takes<"execute">["step_data"]): string {
  const step = typeof given === "string" ? tryJson(given) : given;
  const id = isJsonObject(step) ? (step.id ?? step.step_id) : given;
  if (typeof id === "string") return id;
  throw new InputError('step_data needs the id of a step, such as { "id": "fetch" }.');
}

function listOf(given: unknown): unknown[] {
  const parsed = typeof given === "string" ? tryJson(given) : undefined;
  const value = typeof parsed === "object" ? parsed : given;
  return [value ?? []].flat().filter((item) => typeof item !== "string" || item.trim() !== "");
}

export function claimsIn(evidence: unknown): string[] {
  return listOf(evidence).map((claim) => (typeof claim === "string" ? claim : JSON.stringify(claim)));
}

/** A statement that only names one of the step's own criteria adds nothing. */
export function criteriaIn(given: unknown, { criteria, done_when }: StepView): Criterion[] {
  const own = [done_when, ...criteria.map(({ name }) => name)];
  return listOf(given).flatMap((item, index): Criterion[] => {
    if (typeof item !== "string") return [orThrow(check(Criterion, item, ["criteria", index]), "The call")];
    return own.includes(item) ? [] : [{ name: item, type: "custom", expected: item }];
  });
}
