import * as z from "zod";
import { ExactNumber } from "../json/exact-numbers.ts";
import { findUnsafeJson, isJsonObject, isListOrObject } from "../json/json.ts";
import { excerpt, quote } from "../text/excerpt.ts";
import type { Checked } from "./input-error.ts";

/** Checks what a person or a model wrote. Strict objects name every field they do not know. */
export function check<T>(schema: z.ZodType<T>, value: unknown, path: PropertyKey[] = []): Checked<T> {
  const unsafe = findUnsafeJson(value);
  if (unsafe) return { ok: false, problems: [problemAt([...path, ...unsafe.path], unsafe.message)] };
  return parseOrExplain(schema, value, path);
}

/** Checks a stored or service message. Fields that a later version added are dropped from `value`. */
export function checkStoredValue<T>(schema: z.ZodType<T>, value: unknown): Checked<T> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return { ok: true, value: parsed.data };
  for (const issue of parsed.error.issues) {
    if (issue.code !== "unrecognized_keys") continue;
    const holder = partAt(value, issue.path);
    if (isJsonObject(holder)) for (const key of issue.keys) delete holder[key];
  }
  return parseOrExplain(schema, value, []);
}

function parseOrExplain<T>(schema: z.ZodType<T>, value: unknown, path: PropertyKey[]): Checked<T> {
  const parsed = schema.safeParse(value, { error: describeIssue });
  if (parsed.success) return { ok: true, value: parsed.data };
  if (parsed.error.issues.filter((issue) => roundSetting(value, issue)).length > 0)
    return parseOrExplain(schema, value, path);
  const problems = parsed.error.issues.map((issue) => problemAt([...path, ...issue.path], issue.message));
  return { ok: false, problems };
}

const partAt = (value: unknown, path: PropertyKey[]) =>
  path.reduce<unknown>((parent, key) => Reflect.get(Object(parent), key), value);

/** Some languages print 0.1 as 0.10000000000000001. A setting such as a limit, unlike data, needs no such digits. */
function roundSetting(value: unknown, issue: z.core.$ZodIssue): boolean {
  const [given, key] = [partAt(value, issue.path), issue.path.at(-1)];
  if (issue.code !== "invalid_type" || issue.expected !== "number" || key === undefined) return false;
  if (!(given instanceof ExactNumber) || findUnsafeJson(Number(given))) return false;
  return Reflect.set(Object(partAt(value, issue.path.slice(0, -1))), key, Number(given));
}

export function problemAt(path: PropertyKey[], message: string): string {
  const parts = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${excerpt(String(key), 80)}`));
  return `${parts.join("").replace(/^\./, "") || "the top level"} ${message}`;
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type": {
      const expected = TYPE_NAMES[issue.expected] ?? issue.expected;
      if (issue.input === undefined) return `is required; add it as ${expected}`;
      if (issue.expected === "number" && issue.input instanceof ExactNumber) return "is too large";
      return `must be ${expected}, not ${quote(issue.input)}${quotingAdvice(issue.expected, issue.input)}`;
    }
    case "unrecognized_keys": {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape).join(", ") : "";
      return `has no field ${issue.keys.slice(0, 10).map(quote).join(" or ")}; its fields are: ${known}`;
    }
    case "invalid_value":
      return `must be one of: ${issue.values.join(", ")}`;
    case "invalid_union":
      return Array.isArray(issue.options) ? `must be one of: ${issue.options.join(", ")}` : undefined;
    case "invalid_key":
      return `is not a valid name: it ${issue.issues[0]?.message}`;
    case "too_small":
      if (issue.origin === "string" || issue.origin === "array") return "must not be empty";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`;
    case "too_big":
      return `is over the limit of ${issue.maximum}`;
    default:
      return undefined;
  }
}

function quotingAdvice(expected: string, input: unknown): string {
  if (expected === "string" && input !== null && !isListOrObject(input)) return "; put it in quotes";
  const quotedNumber = expected === "number" && typeof input === "string" && /^[\d.]+$/.test(input);
  return quotedNumber ? "; remove the quotes" : "";
}
