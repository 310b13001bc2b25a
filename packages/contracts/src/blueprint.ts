import * as z from "zod";
import { ContextSettings } from "./compaction.ts";
import { Guardrails } from "./guardrails.ts";
import { DEFAULT_LIMITS, Limits } from "./limits.ts";
import { Role, Text } from "./names.ts";
import { WorkspaceTerms } from "./workspace.ts";

export const ModelChoice = z.strictObject({
  model: Text,
  effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional(),
});
export type ModelChoice = z.infer<typeof ModelChoice>;

const modelChoiceOr = (model: string) => ModelChoice.extend({ model: Text.default(model) }).prefault({});

/** How a run is conducted. Parsing fills in every default, and a run keeps the filled copy. */
export const Blueprint = z.strictObject({
  planner: modelChoiceOr("claude-opus-5-6"),
  executor: modelChoiceOr("claude-sonnet-5-6"),
  critic: modelChoiceOr("claude-sonnet-5-6"),
  on_exhausted: z.enum(["human", "replan", "skip", "fail"]).default("human"),
  /** Unset, the planner's plans get a final review and supplied plans do not. */
  final_review: z.boolean().optional(),
  approvals: z.strictObject({ plans: z.enum(["always", "never"]).default("never") }).prefault({}),
  workspace: WorkspaceTerms.prefault({}),
  guardrails: Guardrails.prefault({}),
  context: ContextSettings.prefault({}),
  limits: Limits.partial()
    .transform((limits): Limits => ({ ...DEFAULT_LIMITS, ...limits }))
    .prefault({}),
});
export type Blueprint = z.infer<typeof Blueprint>;

export function modelsOf(blueprint: Blueprint): string[] {
  const { summary_model = blueprint.executor.model } = blueprint.context;
  return [...new Set([...Role.options.map((role) => blueprint[role].model), summary_model])];
}
