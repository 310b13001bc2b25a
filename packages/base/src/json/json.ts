import * as z from "zod";
import { ExactNumber } from "./exact-numbers.ts";

export type Json = null | boolean | number | ExactNumber | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

const MAX_JSON_DEPTH = 64;

/** Marks a reference to a stored output. No data may have this key, or it could pose as one. */
export const OUTPUT_KEY = "$tercet_output";

export function isJsonObject(value: unknown): value is JsonObject {
  return isListOrObject(value) && !Array.isArray(value);
}

/** Whether it is a list or an object. */
export function isListOrObject(value: unknown): value is Json[] | JsonObject {
  return typeof value === "object" && value !== null && !(value instanceof ExactNumber);
}

// Everything these see has come out of a JSON parser. Walking it again would cost time and drop
// keys named `__proto__`.
export const Json = z.custom<Json>((value) => value !== undefined, "is required");
export const JsonObject = z
  .custom<JsonObject>(isJsonObject, "must be an object, such as { key: value }")
  .meta({ type: "object" });

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, key, item: unknown) {
    // A replacer is given what `toJSON` made of a value, and only its holder still has the value itself.
    if (!isJsonObject(item) || this[key] instanceof ExactNumber) return item;
    return Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** A string as it is, and anything else as indented JSON. */
export function asText(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}

export function isEmpty(value: Json): boolean {
  if (typeof value === "string") return value.trim() === "";
  return value === null || (isListOrObject(value) && Object.keys(value).length === 0);
}

export function isNestedBeyond(value: Json, levels: number): boolean {
  return (
    isListOrObject(value) &&
    (levels === 0 || Object.values(value).some((part) => isNestedBeyond(part, levels - 1)))
  );
}

/** The first place where a value is nested too deeply, has the reserved key, or holds a JavaScript number too large to be exact. */
export function findUnsafeJson(
  value: unknown,
  path: string[] = [],
): { path: string[]; message: string } | undefined {
  if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    return { path, message: "is a number so large that it may already have been rounded; put it in quotes" };
  }
  if (!isListOrObject(value)) return undefined;
  if (path.length >= MAX_JSON_DEPTH) {
    return { path: path.slice(0, 1), message: `is nested beyond the limit of ${MAX_JSON_DEPTH}; flatten it` };
  }
  if (Object.hasOwn(value, OUTPUT_KEY))
    return { path, message: `has the key ${OUTPUT_KEY}, which is reserved; rename it` };
  for (const [key, item] of Object.entries(value)) {
    const found = findUnsafeJson(item, [...path, key]);
    if (found) return found;
  }
  return undefined;
}

/** Every value in it that is neither a list nor an object. */
export function leavesOf(value: unknown): unknown[] {
  if (isListOrObject(value)) return Object.values(value).flatMap(leavesOf);
  return value === undefined ? [] : [value];
}
