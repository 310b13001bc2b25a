import { check, InputError, isJsonObject, tryParseJson, valueOrThrow } from "@tercet/base";
import { Criterion, type StepView } from "@tercet/contracts";
import type { ToolInput } from "./tool-schemas.ts";

// A calling model passes back what it was given in many forms, often as JSON inside a string. These functions
// accept each form.

export function stepIdIn(argument: ToolInput<"execute">["step_data"]): string {
  const step = typeof argument === "string" ? tryParseJson(argument) : argument;
  const id = isJsonObject(step) ? (step.id ?? step.step_id) : argument;
  if (typeof id === "string") return id;
  throw new InputError('step_data needs the id of a step, such as { "id": "fetch" }.');
}

function listOf(argument: unknown): unknown[] {
  const parsed = typeof argument === "string" ? tryParseJson(argument) : undefined;
  const value = typeof parsed === "object" ? parsed : argument;
  return [value ?? []].flat().filter((item) => typeof item !== "string" || item.trim() !== "");
}

export function claimsIn(evidence: unknown): string[] {
  return listOf(evidence).map((claim) => (typeof claim === "string" ? claim : JSON.stringify(claim)));
}

/**
 * A statement that only names one of the step's own criteria is dropped, because the critic checks that
 * criterion anyway.
 */
export function criteriaIn(argument: unknown, { criteria, done_when }: StepView): Criterion[] {
  const ownStatements = [done_when, ...criteria.map(({ name }) => name)];
  return parseCriteria(argument, "criteria", ownStatements);
}

/** A command would give the caller a shell, which its blueprint may not allow. */
export function checksIn(argument: unknown): Criterion[] | undefined {
  const checks = parseCriteria(argument, "checks");
  if (checks.some(({ type }) => type === "command"))
    throw new InputError(
      "A caller cannot add a command check. The operator can put one in the blueprint's checks.",
    );
  return checks.length > 0 ? checks : undefined;
}

function parseCriteria(
  argument: unknown,
  field: string,
  statementsToDrop: (string | null)[] = [],
): Criterion[] {
  return listOf(argument).flatMap((item, index): Criterion[] => {
    if (typeof item !== "string") return [valueOrThrow(check(Criterion, item, [field, index]), "The call")];
    return statementsToDrop.includes(item) ? [] : [{ name: item, type: "custom", expected: item }];
  });
}
