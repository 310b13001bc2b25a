import type { Json, JsonObject } from "@tercet/contracts";
import { findRepeatedKey } from "@tercet/contracts/repeated-key";
import { exactly, safe } from "@tercet/contracts/wording";

/** A call's arguments as a person is editing them: one text for each, or one for them all. */
export type Draft = { fields: Map<string, string> } | { json: string };

export function parseJson(text: string, what: string): Json {
  const value = parseExactly(text, what);
  const repeated = findRepeatedKey(text);
  if (repeated === undefined) return value;
  throw new Error(`${what} has ${exactly(repeated)} twice. Keep one.`);
}

function parseExactly(text: string, what: string): Json {
  try {
    // JSON would otherwise send null, or another number than the one that was typed.
    return JSON.parse(text, (_name, value) => {
      if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
        throw new Error("a number is too large to keep exactly");
      return value;
    });
  } catch (error) {
    throw new Error(`${what} is not JSON: ${error instanceof Error ? error.message : error}`);
  }
}

/** Text in which something could hide is edited as JSON, where it shows. */
export const isPlainText = (value: Json | undefined): value is string =>
  typeof value === "string" && exactly(value) === JSON.stringify(value) && safe(value) === value;

export const textOf = (value: Json | undefined) => (isPlainText(value) ? value : exactly(value, 2));

export function argumentsOf(draft: Draft, original: JsonObject): JsonObject {
  if ("json" in draft) {
    const value = parseJson(draft.json, "What you wrote");
    if (value && typeof value === "object" && !Array.isArray(value)) return value;
    throw new Error('The arguments must be an object, such as { "name": "value" }.');
  }
  const entries = Object.entries(original).map(([name, value]) => {
    const typed = draft.fields.get(name);
    if (typed === undefined || isPlainText(value)) return [name, typed ?? value];
    if (typeof value === "number" && !/^-?\d+(\.\d+)?$/.test(typed.trim()))
      throw new Error(`${name} must be a number, such as 12.50`);
    return [name, parseJson(typed, name)];
  });
  return Object.fromEntries(entries);
}
