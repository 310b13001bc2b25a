import type { Json, JsonObject } from "@tercet/contracts";
import { ExactNumber } from "@tercet/contracts/exact-json";
import { parseJson } from "@tercet/contracts/strict-json";
import { exactly, safe } from "@tercet/contracts/wording";

/** A call's arguments as a person is editing them: one text for each, or one for them all. */
export type Draft = { fields: Map<string, string> } | { json: string };

export function valueTyped(text: string, what: string): Json {
  const parsed = parseJson(text);
  if (!parsed.ok) throw new Error(`${what} is not valid: ${parsed.problems.join("; ")}`);
  return parsed.value;
}

export const isNumber = (value: Json) => typeof value === "number" || value instanceof ExactNumber;

/** Text in which something could hide is edited as JSON, where it shows. */
export const isPlainText = (value: Json | undefined): value is string =>
  typeof value === "string" && exactly(value) === JSON.stringify(value) && safe(value) === value;

export const textOf = (value: Json | undefined) => (isPlainText(value) ? value : exactly(value, 2));

export function argumentsOf(draft: Draft, original: JsonObject): JsonObject {
  if ("json" in draft) {
    const value = valueTyped(draft.json, "What you wrote");
    if (value && typeof value === "object" && !Array.isArray(value) && !(value instanceof ExactNumber))
      return value;
    throw new Error('The arguments must be an object, such as { "name": "value" }.');
  }
  const entries = Object.entries(original).map(([name, value]) => {
    const typed = draft.fields.get(name);
    if (typed === undefined || isPlainText(value)) return [name, typed ?? value];
    if (isNumber(value) && !/^-?\d+(\.\d+)?$/.test(typed.trim()))
      throw new Error(`${name} must be a number, such as 12.50`);
    return [name, valueTyped(typed, name)];
  });
  return Object.fromEntries(entries);
}
