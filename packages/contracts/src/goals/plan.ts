import { JsonObject } from "@tercet/base";
import * as z from "zod";
import { Name, Text } from "../values/names.ts";
import { Pointer } from "../values/pointer.ts";
import { Wait } from "./wait.ts";
import { WorkspacePath } from "./workspace.ts";

export const MAX_STEPS = 500;
/** In the list of one `for_each`. */
export const MAX_ITEMS = 10_000;
/** In one run, with the steps that earlier plans have finished. */
export const MAX_STEPS_AND_ITEMS = 30_000;

const CRITERION_ADVICE = 'must be a criterion, such as { name: tests, type: command, expected: "npm test" }';

export const Criterion = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ name: Text, type: z.literal("output_exists") }),
    z.strictObject({
      name: Text,
      type: z.enum(["contains_text", "matches_regex"]),
      expected: z.string().min(1),
      source: z.enum(["output", "tool_results"]).optional(),
    }),
    z.strictObject({ name: Text, type: z.literal("json_schema"), expected: JsonObject }),
    z.strictObject({ name: Text, type: z.literal("tool_called"), expected: Text }),
    z.strictObject({ name: Text, type: z.literal("file_exists"), expected: WorkspacePath }),
    z.strictObject({ name: Text, type: z.literal("command"), expected: Text }),
    z.strictObject({ name: Text, type: z.literal("custom"), expected: Text }),
  ],
  { error: ({ input }) => (typeof input === "string" ? CRITERION_ADVICE : undefined) },
);
export type Criterion = z.infer<typeof Criterion>;

const MAX_CHECKS = 100;

/** Criteria for a run's finished work. They belong to no step, so no plan can drop them. */
export const Checks = z
  .array(Criterion, 'must be a list, such as [{ name: tests, type: command, expected: "npm test" }]')
  .max(MAX_CHECKS, `is over the limit of ${MAX_CHECKS} checks`)
  .describe("Criteria for the finished work, which no plan can drop.");

const MAX_TOOL_PATTERNS = 100;

// Anyone who may submit a goal can write these, so they are limited to the globs that match in linear time.
const toolPatterns = (advice: string) =>
  z
    .array(
      z.string().regex(/^!?[\w*?{},-]{1,200}$/, "must be a tool's name, or a glob made with *, ? and {a,b}"),
      advice,
    )
    .max(MAX_TOOL_PATTERNS, `is over the limit of ${MAX_TOOL_PATTERNS} names; use a glob`);

export const Step = z.strictObject({
  id: Name,
  description: Text,
  depends_on: z.array(Name).optional().describe("By default, the step before."),
  for_each: Pointer.optional().describe("A list. The step is done once for each of its items."),
  inputs: z.array(Pointer).optional().describe("The values that the executor's model is shown."),
  call: z
    .strictObject({ tool: Text, arguments: JsonObject.optional() })
    .optional()
    .describe("One tool, run with no model."),
  wait: Wait.optional().describe("The step does no work, and waits for a time or a signal."),
  done_when: Text.optional().describe("A statement that the critic's model must find true."),
  criteria: z.array(Criterion).default([]).describe("Every step but a wait needs at least one."),
  pinned: z
    .array(WorkspacePath)
    .optional()
    .describe("Files, folders or globs that the step may not change or delete."),
  writes: toolPatterns("must be a list of tools, such as [shop__refund], or [] for a step that only reads")
    .optional()
    .describe(
      "The tools that change things which the step may call. With [] it only reads. By default, all.",
    ),
  tools: toolPatterns("must be a list of tools, such as [shop__get_order]")
    .optional()
    .describe(
      "The tools that the executor's model is offered at first. It can find the others. By default, all.",
    ),
  then_plan: z
    .boolean()
    .optional()
    .describe("Once the step is accepted, the planner plans the rest from its output."),
  keeps_changes_of: Name.optional().describe(
    "In a revision, the replaced step whose unaccepted file changes this step starts with.",
  ),
  specialist: Name.optional().describe("One of the blueprint's."),
  estimated_time_ms: z.number().nonnegative().optional(),
});
export type Step = z.infer<typeof Step>;

export const Spec = z.strictObject({ scope: Text, constraints: z.array(Text), acceptance: z.array(Text) });
export type Spec = z.infer<typeof Spec>;

export const Plan = z.strictObject({
  spec: Spec.optional(),
  steps: z.array(Step).min(1).max(MAX_STEPS, `is over the limit of ${MAX_STEPS} steps; split the goal`),
});
export type Plan = z.infer<typeof Plan>;

export const LinkedStep = Step.extend({ depends_on: z.array(Name) });
export type LinkedStep = z.infer<typeof LinkedStep>;
