import * as z from "zod";
import { ContextSettings } from "./compaction.ts";
import { Guardrails } from "./guardrails.ts";
import { JsonObject } from "./json.ts";
import { BlueprintLimits, DEFAULT_LIMITS, type Limits } from "./limits.ts";
import { MemoryTerms } from "./memory.ts";
import { DEFAULT_SPECIALIST, Name, Role, Text } from "./names.ts";
import { Plan, Step } from "./plan.ts";
import { Rubric } from "./rubric.ts";
import { ToolPatterns, type ToolTerms } from "./tool-terms.ts";
import { WorkspaceTerms } from "./workspace.ts";

export const ModelChoice = z.strictObject({
  model: Text,
  effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional(),
});
export type ModelChoice = z.infer<typeof ModelChoice>;

const roleWith = (model: string) =>
  ModelChoice.extend({
    model: Text.default(model),
    instructions: Text.optional().describe("Added to the role's system prompt."),
  });

const Executor = roleWith("claude-sonnet-5-6").extend({
  tools: ToolPatterns.optional().describe("Those of the run's tools that it may use."),
  last_attempt: ModelChoice.optional().describe("A stronger model, for a step's last attempt."),
});
export type Executor = z.infer<typeof Executor>;

const Specialist = Executor.extend({
  description: Text.describe("Tells the planner which steps to give it."),
  model: Text.optional(),
});

/** How a run is conducted. Parsing fills in every default, and a run keeps the filled copy. */
export const Blueprint = z.strictObject({
  planning: z
    .enum(["model", "none"])
    .optional()
    .describe("With none, the goal is one step and no plan is revised. It is the default beside a plan."),
  step: Step.pick({ done_when: true, criteria: true, pinned: true, specialist: true })
    .partial()
    .optional()
    .describe("The terms of that one step."),
  plan: Plan.optional().describe("The plan of every run: a runbook."),
  input: JsonObject.optional().describe(
    "A JSON Schema that a goal's input must fit. Its defaults are filled in.",
  ),
  judging: z.enum(["model", "checks"]).default("model").describe("With checks, no model judges a step."),
  final_review: z.boolean().optional().describe("By default, on for the planner's plans if a model judges."),

  planner: roleWith("claude-opus-5-6").prefault({}),
  executor: Executor.prefault({}),
  specialists: z.record(Name, Specialist).default({}).describe("What one leaves out is the executor's."),
  critic: roleWith("claude-sonnet-5-6").extend({ rubric: Rubric.optional() }).prefault({}),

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
  workspace: WorkspaceTerms.prefault({}),
  memory: MemoryTerms.prefault({}),
  guardrails: Guardrails.prefault({}),
  context: ContextSettings.prefault({}),
  limits: BlueprintLimits.transform((limits): Limits => ({ ...DEFAULT_LIMITS, ...limits })).prefault({}),
});
export type Blueprint = z.infer<typeof Blueprint>;

export function hasPlanner({ planning, plan }: Blueprint): boolean {
  return planning ? planning === "model" : !plan;
}

/** The default one first. */
export function specialistsOf({ specialists }: Blueprint): string[] {
  return [DEFAULT_SPECIALIST, ...Object.keys(specialists)];
}

export function executorOf({ executor, specialists }: Blueprint, specialist = DEFAULT_SPECIALIST): Executor {
  return { ...executor, ...(Object.hasOwn(specialists, specialist) && specialists[specialist]) };
}

export function toolTermsOf(blueprint: Blueprint, specialist?: string): ToolTerms {
  const lists = [blueprint.tools, executorOf(blueprint, specialist).tools];
  return { allowed: lists.filter((list) => list !== undefined), gated: blueprint.approvals.tools };
}

export function modelsOf(blueprint: Blueprint): string[] {
  const executors = specialistsOf(blueprint).map((name) => executorOf(blueprint, name));
  const choices = [
    ...Role.options.map((role) => blueprint[role]),
    ...executors.flatMap((executor) => [executor, executor.last_attempt ?? executor]),
  ];
  const { summary_model = blueprint.executor.model } = blueprint.context;
  return [...new Set([...choices.map(({ model }) => model), summary_model])];
}
