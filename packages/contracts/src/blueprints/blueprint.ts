import { JsonObject } from "@tercet/base";
import * as z from "zod";
import { BlueprintLimits, DEFAULT_LIMITS, type Limits } from "../goals/limits.ts";
import { OutputSchema } from "../goals/output.ts";
import { Checks, Plan, Step } from "../goals/plan.ts";
import { BlueprintWorkspace } from "../goals/workspace.ts";
import { MemorySettings } from "../records/memory.ts";
import { ContextSettings } from "../tasks/compaction.ts";
import { Name, Text } from "../values/names.ts";
import { Guardrails } from "./guardrails.ts";
import { Rubric } from "./rubric.ts";
import { ToolPatterns } from "./tool-policy.ts";

export const ModelChoice = z.strictObject({
  model: Text,
  effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional(),
  provider: Name.optional().describe("One of the config's providers. By default, the one named default."),
  max_output_tokens: z
    .int()
    .min(1)
    .optional()
    .describe(
      "The most that one turn may write, thinking included. By default, 64000, and more after a truncation.",
    ),
});
export type ModelChoice = z.infer<typeof ModelChoice>;

const roleSettingsWith = (model: string) =>
  ModelChoice.extend({
    model: Text.default(model),
    instructions: Text.optional().describe("Added to the role's system prompt."),
  });

export const ExecutorSettings = roleSettingsWith("claude-sonnet-5-6").extend({
  tools: ToolPatterns.optional().describe("Those of the run's tools that it may use."),
  last_attempt: ModelChoice.optional().describe(
    "A stronger model, for a step's last attempt. By default, at the same provider.",
  ),
});
export type ExecutorSettings = z.infer<typeof ExecutorSettings>;

const Specialist = ExecutorSettings.extend({
  description: Text.describe("Tells the planner which steps to give it."),
  model: Text.optional(),
});

/** How a run is conducted. Parsing fills in every default, and a run keeps the filled copy. */
export const Blueprint = z.strictObject({
  planning: z
    .enum(["model", "none"])
    .optional()
    .describe("With none, the goal is one step and no plan is revised. It is the default beside a plan."),
  step: Step.pick({ done_when: true, pinned: true, writes: true, specialist: true })
    .extend({ criteria: Step.shape.criteria.unwrap() })
    .partial()
    .optional()
    .describe("The terms of that one step."),
  plan: Plan.optional().describe("The plan of every run: a runbook."),
  last_step: z
    .strictObject({
      specialist: Name,
      criteria: Step.shape.criteria.unwrap().optional().describe("Added to the step's own."),
    })
    .optional()
    .describe("Every plan must end with one step of this specialist, after all its other steps."),
  input: JsonObject.optional().describe(
    "A JSON Schema that a goal's input must fit. Its defaults are filled in.",
  ),
  judging: z.enum(["model", "checks"]).default("model").describe("With checks, no model judges a step."),
  checks: Checks.optional(),
  output: OutputSchema.optional(),
  final_review: z.boolean().optional().describe("By default, on for the planner's plans if a model judges."),

  planner: roleSettingsWith("claude-opus-5-6").prefault({}),
  executor: ExecutorSettings.prefault({}),
  specialists: z.record(Name, Specialist).default({}).describe("What one leaves out is the executor's."),
  critic: roleSettingsWith("claude-sonnet-5-6")
    .extend({
      rubric: Rubric.optional(),
      check_writes: z
        .boolean()
        .default(true)
        .describe(
          "Where a model judges, it checks each write that the executor's model asks for, before the write is made.",
        ),
    })
    .prefault({}),

  tools: ToolPatterns.optional().describe("The tools that a run may use. By default, all."),
  approvals: z
    .strictObject({
      plans: z.enum(["always", "never"]).default("never"),
      tools: ToolPatterns.default([]).describe(
        "These always ask, beside those that the executor's config gates.",
      ),
    })
    .prefault({}),
  on_exhausted: z
    .enum(["human", "replan", "skip", "fail"])
    .default("human")
    .describe("What follows when a step's attempts are used up."),
  workspace: BlueprintWorkspace.prefault({}),
  memory: MemorySettings.prefault({}),
  guardrails: Guardrails.prefault({}),
  context: ContextSettings.prefault({}),
  limits: BlueprintLimits.transform((limits): Limits => ({ ...DEFAULT_LIMITS, ...limits })).prefault({}),
});
export type Blueprint = z.infer<typeof Blueprint>;
