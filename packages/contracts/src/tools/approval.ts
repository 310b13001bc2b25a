import { compilePattern, OverLimitError } from "@tercet/matching";
import * as z from "zod";
import { Text } from "../values/names.ts";

const Values = z
  .array(z.union([z.string(), z.number(), z.boolean()], "must be text, a number, true or false"))
  .min(1);

export const Condition = z
  .strictObject({
    above: z.number().optional(),
    below: z.number().optional(),
    one_of: Values.optional(),
    none_of: Values.optional(),
    matches: Text.refine(isValidPattern, "must be a regular expression in RE2 syntax").optional(),
  })
  .refine((tests) => Object.keys(tests).length > 0, "needs a test, such as { above: 100 }");
export type Condition = z.infer<typeof Condition>;

/** By the argument's name, or by a JSON pointer into the arguments. */
export const ApprovalConditions = z
  .record(Text, Condition)
  .refine((named) => Object.keys(named).length > 0, "needs an argument, such as { amount: { above: 100 } }");

export const FixedApproval = z.enum(
  ["always", "never"],
  "must be always, never, or tests such as { amount: { above: 100 } }",
);

/** When a tool's calls wait for a person. */
export const Approval = z.union([FixedApproval, ApprovalConditions]);
export type Approval = z.infer<typeof Approval>;

/**
 * A pattern that is too large still counts as valid here. The config loader enforces the limit, because a rule that is
 * already stored must stay readable.
 */
function isValidPattern(pattern: string): boolean {
  try {
    return Boolean(compilePattern(pattern));
  } catch (error) {
    return error instanceof OverLimitError;
  }
}
