import { asText, JsonObject, messageOf, referencesIn } from "@tercet/base";
import { compilePattern, compileSchema, OverLimitError } from "@tercet/matching";
import * as z from "zod";
import { Duration } from "../values/duration.ts";
import { Text } from "../values/names.ts";

/** A criterion that is about one value alone. */
export const ValueTest = z.discriminatedUnion("type", [
  z.strictObject({ type: z.enum(["contains_text", "matches_regex"]), expected: z.string().min(1) }),
  z.strictObject({ type: z.literal("json_schema"), expected: JsonObject }),
]);
export type ValueTest = z.infer<typeof ValueTest>;

/** Throws when the test is not valid, or is over a limit. */
export function compileValueTest(test: ValueTest): void {
  if (test.type === "matches_regex") compilePattern(test.expected);
  if (test.type === "json_schema") compileSchema(test.expected);
}

const pointsIntoArguments = (reference: JsonObject) =>
  Object.keys(reference).length === 1 && /^\/arguments(\/|$)/.test(asText(reference.$from ?? null));

export const Confirm = z.strictObject({
  call: z.strictObject({
    tool: Text,
    arguments: JsonObject.refine(
      (template) => referencesIn(template).every(pointsIntoArguments),
      "may point only into the write's own arguments, such as { $from: /arguments/order_id }",
    ).optional(),
  }),
  made_if: ValueTest.superRefine((test, context) => {
    try {
      compileValueTest(test);
    } catch (error) {
      // The config loader enforces the limit on size, because a rule that is already stored must stay readable.
      if (error instanceof OverLimitError) return;
      context.addIssue({ code: "custom", path: ["expected"], message: `is not valid: ${messageOf(error)}` });
    }
  }),
});
export type Confirm = z.infer<typeof Confirm>;

/** What an operator says about a tool that writes. */
export const WriteRules = z.object({
  identity: z.array(Text).describe("The arguments that say which thing a write is about."),
  identity_window: z
    .union([z.literal("run"), Duration], "must be run, or a time with a unit, such as 1h or 90d")
    .optional()
    .describe("How long a write keeps its identity. By default, as long as its run is kept."),
  on_error: z
    .enum(["in_doubt", "not_made"])
    .optional()
    .describe("What an error from the tool says about its write. By default, in_doubt."),
  repeatable: z.boolean().optional().describe("It may be called again with the same arguments."),
  confirm: Confirm.optional().describe("A read that shows whether a write was made."),
});
export type WriteRules = z.infer<typeof WriteRules>;

/** The key in a listed tool's `_meta` under which its server declares rules. */
export const DECLARED_RULES_KEY = "tercet/rules";

/** The keys in the `_meta` of a call, and the one with which its result says that a write was not made. */
export const META_KEYS = {
  idempotencyKey: "tercet/idempotency_key",
  runId: "tercet/run_id",
  scope: "tercet/scope",
  notMade: "tercet/not_made",
} as const;

/** What a server may say about its own write. The `confirm` names a tool of that server, by the server's name for it. */
export const DeclaredRules = z.strictObject(WriteRules.omit({ on_error: true }).partial().shape);
export type DeclaredRules = z.infer<typeof DeclaredRules>;
