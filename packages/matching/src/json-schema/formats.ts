import { quote } from "@tercet/base";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { aString, type Keyword, refuseAsIdle } from "./keyword.ts";
import { recordMismatch } from "./walk.ts";

interface Format {
  type?: string;
  validate: RegExp | ((value: unknown) => boolean);
  compare?(value: string, limit: string): number | undefined;
}

const FORMATS = new Map(
  Object.entries(fullFormats).map(([name, format]) => {
    const validate = format === true ? () => true : format;
    return [
      name,
      (typeof validate === "object" && "validate" in validate ? validate : { validate }) as Format,
    ];
  }),
);

const STEPS_PER_TEST = 10;

/**
 * The formats are JavaScript regular expressions. Only the expression for `url` reads a text more than once: again
 * from each `:` and `@`.
 */
function stepsToTest(name: string, text: string): number {
  const occurrences = (mark: string) => (name === "url" ? text.split(mark).length : 1);
  return STEPS_PER_TEST + text.length * occurrences(":") * occurrences("@");
}

const format: Keyword = (given, context) => {
  const name = aString(given, context);
  if (!context.isStrict) return undefined;
  const known = FORMATS.get(name);
  if (!known) throw new Error(`unknown format ${quote(name)}`);
  const { type = "string", validate } = known;
  const message = `must match format "${name}"`;
  return (value, visit) => {
    if (typeof value !== type) return true;
    if (typeof value === "string") visit.walk.budget.spend(stepsToTest(name, value));
    return (
      (validate instanceof RegExp ? validate.test(String(value)) : validate(value)) ||
      recordMismatch(visit, message)
    );
  };
};

const formatBound =
  (sign: string, holds: (order: number) => boolean): Keyword =>
  (given, context) => {
    if (!context.isStrict) return undefined;
    const limit = aString(given, context);
    const compare = FORMATS.get(String(context.schema.format))?.compare;
    if (!compare) return refuseAsIdle(context, "a format of dates or times");
    return (value, visit) => {
      if (typeof value !== "string") return true;
      visit.walk.budget.spend(3 * STEPS_PER_TEST + value.length + limit.length);
      const order = compare(value, limit);
      return order === undefined || holds(order) || recordMismatch(visit, `should be ${sign} ${limit}`);
    };
  };

export const FORMAT_KEYWORDS: Record<string, Keyword> = {
  format,
  formatMaximum: formatBound("<=", (order) => order <= 0),
  formatMinimum: formatBound(">=", (order) => order >= 0),
  formatExclusiveMaximum: formatBound("<", (order) => order < 0),
  formatExclusiveMinimum: formatBound(">", (order) => order > 0),
};
