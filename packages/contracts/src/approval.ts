import { compareNumber } from "lossless-json";
import * as z from "zod";
import { ExactNumber } from "./exact-json.ts";
import { isJsonObject, type Json, type JsonObject } from "./json.ts";
import { compilePattern } from "./matchers.ts";
import { Text } from "./names.ts";
import { tokensOf, valueAt } from "./pointer.ts";
import { quote } from "./problems.ts";
import { messageOf } from "./text.ts";
import { OverLimitError } from "./work-budget.ts";

const Values = z
  .array(z.union([z.string(), z.number(), z.boolean()], "must be text, a number, true or false"))
  .min(1);

const Condition = z
  .strictObject({
    above: z.number().optional(),
    below: z.number().optional(),
    one_of: Values.optional(),
    none_of: Values.optional(),
    matches: Text.refine(compiles, "must be a regular expression in RE2 syntax").optional(),
  })
  .refine((tests) => Object.keys(tests).length > 0, "needs a test, such as { above: 100 }");
type Condition = z.infer<typeof Condition>;

/** By the argument's name, or by a JSON pointer into the arguments. */
export const Conditions = z
  .record(Text, Condition)
  .refine((named) => Object.keys(named).length > 0, "needs an argument, such as { amount: { above: 100 } }");

export const Gate = z.enum(
  ["always", "never"],
  "must be always, never, or tests such as { amount: { above: 100 } }",
);

/** When a tool's calls wait for a person. */
export const Approval = z.union([Gate, Conditions]);
export type Approval = z.infer<typeof Approval>;

export const pathTo = (argument: string) => (argument.startsWith("/") ? tokensOf(argument) : [argument]);

/** Why a call with these arguments needs approval, if it does. Any one test is enough. */
export function findGateReason(approval: Approval, args: JsonObject): string | undefined {
  if (typeof approval === "string") return approval === "always" ? "every call to this tool does" : undefined;
  for (const [argument, condition] of Object.entries(approval)) {
    const finding = test(condition, valueAt(args, pathTo(argument)));
    if (finding) return `${argument} ${finding}`;
  }
  return undefined;
}

/** A value that cannot be tested asks too: a tool may well read "5000", or have a default for what is missing. */
function test(
  { above, below, one_of, none_of, matches }: Condition,
  value: Json | undefined,
): string | undefined {
  if (value === undefined || value === null) return "is missing";
  if (Array.isArray(value) || isJsonObject(value)) return "is not a single value";
  if (above !== undefined || below !== undefined) {
    if (typeof value !== "number" && !(value instanceof ExactNumber)) return "is not a number";
    const comparedWith = (limit: number) => compareNumber(String(value), String(limit));
    if (above !== undefined && comparedWith(above) > 0) return `is above ${above}`;
    if (below !== undefined && comparedWith(below) < 0) return `is below ${below}`;
  }
  const loosely = (given: Json) => String(given).trim().toLowerCase();
  if (one_of?.some((listed) => loosely(listed) === loosely(value))) return `is ${quote(value)}`;
  if (none_of && !none_of.some((listed) => listed === value)) return `is none of ${quote(none_of)}`;
  try {
    return matches && compilePattern(matches).test(String(value)) ? `matches ${quote(matches)}` : undefined;
  } catch (error) {
    return `could not be held against ${quote(matches)}: ${messageOf(error)}`;
  }
}

/** The limits are for the config to apply, since a stored rule must be read whatever its size. */
function compiles(pattern: string): boolean {
  try {
    return Boolean(compilePattern(pattern));
  } catch (error) {
    return error instanceof OverLimitError;
  }
}
