import { excerpt, isJsonObject, type Json, quote } from "@tercet/base";
import { oneOfValues } from "./equality.ts";
import { aBoolean, aList, aNumber, aString, type Keyword, refuseAsIdle } from "./keyword.ts";
import { recordMismatch, type Walk } from "./walk.ts";

const PATTERN_EXCERPT = 200;

const TYPES = new Map<Json, (value: Json) => boolean>([
  ["null", (value) => value === null],
  ["boolean", (value) => typeof value === "boolean"],
  ["integer", Number.isInteger],
  ["number", Number.isFinite],
  ["string", (value) => typeof value === "string"],
  ["array", Array.isArray],
  ["object", isJsonObject],
]);

export const TYPE_KEYWORDS: Record<string, Keyword> = {
  type(given, { schema }) {
    const names = [...new Set([given].flat())];
    const tests = [...names, ...(schema.nullable === true ? ["null"] : [])].map((name) => {
      const test = TYPES.get(name);
      if (test) return test;
      throw new Error(`type must be one of ${[...TYPES.keys()].join(", ")}, not ${quote(name)}`);
    });
    if (tests.length === 0) return undefined;
    const message = `must be ${names}`;
    return (value, visit) => tests.some((test) => test(value)) || recordMismatch(visit, message);
  },
  // From OpenAPI 3.0, out of which many tools' schemas are made.
  nullable(given, context) {
    aBoolean(given, context);
    return context.schema.type === undefined ? refuseAsIdle(context, "type") : undefined;
  },
};

export const EQUALITY_KEYWORDS: Record<string, Keyword> = {
  const(given) {
    const isAllowed = oneOfValues([given]);
    return (value, visit) =>
      isAllowed(value, visit.walk.budget) || recordMismatch(visit, "must be equal to constant");
  },
  enum(given, context) {
    const detail = { allowed: aList(given, context) };
    if (detail.allowed.length === 0) throw new Error("enum must not be empty");
    const isAllowed = oneOfValues(detail.allowed);
    return (value, visit) =>
      isAllowed(value, visit.walk.budget) ||
      recordMismatch(visit, "must be equal to one of the allowed values", detail);
  },
};

/**
 * A keyword that compares some measure of a value, such as its length, with a number. A value of another type has no
 * such measure, and passes.
 */
function limit(
  measure: (value: Json, walk: Walk) => number | undefined,
  holds: (measured: number, limit: number) => boolean,
  describe: (limit: number) => string,
): Keyword {
  return (given, context) => {
    const bound = aNumber(given, context);
    const message = describe(bound);
    return (value, visit) => {
      const measured = measure(value, visit.walk);
      return measured === undefined || holds(measured, bound) || recordMismatch(visit, message);
    };
  };
}

const atMost = (measured: number, bound: number) => measured <= bound;
const atLeast = (measured: number, bound: number) => measured >= bound;

const numberLimit = (relation: string, holds: (value: number, bound: number) => boolean) =>
  limit(
    (value) => (typeof value === "number" ? value : undefined),
    holds,
    (bound) => `must be ${relation} ${bound}`,
  );

function sizeLimits(name: string, unit: string, measure: (value: Json, walk: Walk) => number | undefined) {
  return {
    [`max${name}`]: limit(measure, atMost, (bound) => `must NOT have more than ${bound} ${unit}`),
    [`min${name}`]: limit(measure, atLeast, (bound) => `must NOT have fewer than ${bound} ${unit}`),
  };
}

function codePointsIn(value: Json, { budget }: Walk): number | undefined {
  if (typeof value !== "string") return undefined;
  budget.spendOnReading(value);
  let count = 0;
  for (let index = 0; index < value.length; count++)
    index += (value.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  return count;
}

/** The keywords about numbers, text and sizes. */
export const LIMIT_KEYWORDS: Record<string, Keyword> = {
  maximum: numberLimit("<=", atMost),
  minimum: numberLimit(">=", atLeast),
  exclusiveMaximum: numberLimit("<", (value, bound) => value < bound),
  exclusiveMinimum: numberLimit(">", (value, bound) => value > bound),
  multipleOf: numberLimit("multiple of", (value, factor) => Number.isInteger(value / factor)),
  ...sizeLimits("Length", "characters", codePointsIn),
  ...sizeLimits("Items", "items", (value) => (Array.isArray(value) ? value.length : undefined)),
  ...sizeLimits("Properties", "properties", (value, walk) =>
    isJsonObject(value) ? walk.keysOf(value).length : undefined,
  ),
  pattern(given, context) {
    const source = aString(given, context);
    const pattern = context.pattern(source);
    const message = `must match pattern "${excerpt(source, PATTERN_EXCERPT)}"`;
    return (value, visit) =>
      typeof value !== "string" || pattern.test(value, visit.walk.budget) || recordMismatch(visit, message);
  },
};
