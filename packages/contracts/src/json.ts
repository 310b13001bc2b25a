import * as z from "zod";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

const MAX_JSON_DEPTH = 64;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// Everything these see has come out of a JSON parser. Walking it again would cost time and drop
// keys named `__proto__`.
export const Json = z.custom<Json>((value) => value !== undefined, "is required");
export const JsonObject = z
  .custom<JsonObject>(isJsonObject, "must be an object, such as { key: value }")
  .meta({ type: "object" });

/** The parsed value, or `undefined` when the text is not JSON. */
export function tryJson(text: string): Json | undefined {
  // Most of what is not JSON is prose, and an exception costs more than parsing does.
  if (!/^\s*[-\d"[{tfn]/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    isJsonObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

/** A string as it is, and anything else as indented JSON. */
export function asText(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

export function isEmpty(value: Json): boolean {
  if (typeof value === "string") return value.trim() === "";
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}

/** The first place where a value is nested too deeply, or holds a number that JSON would change. */
export function findUnsafeJson(
  value: unknown,
  path: string[] = [],
): { path: string[]; message: string } | undefined {
  if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    return { path, message: "is a number that cannot be kept exactly; put it in quotes" };
  }
  if (typeof value !== "object" || value === null) return undefined;
  if (path.length >= MAX_JSON_DEPTH) {
    return { path: path.slice(0, 1), message: `is nested beyond the limit of ${MAX_JSON_DEPTH}; flatten it` };
  }
  for (const [key, item] of Object.entries(value)) {
    const found = findUnsafeJson(item, [...path, key]);
    if (found) return found;
  }
  return undefined;
}
