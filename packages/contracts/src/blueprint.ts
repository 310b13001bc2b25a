import * as z from "zod";
import { Text } from "./names.ts";

export const Limits = z.strictObject({
  max_attempts: z.int().min(1),
  max_replans: z.int().min(0),
  max_parallel_steps: z.int().min(1),
  max_turns: z.int().min(1),
  max_cost_usd: z.number().positive(),
});
export type Limits = z.infer<typeof Limits>;

const DEFAULT_LIMITS: Limits = {
  max_attempts: 3,
  max_replans: 3,
  max_parallel_steps: 8,
  max_turns: 40,
  max_cost_usd: 20,
};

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
  limits: Limits.partial()
    .transform((limits): Limits => ({ ...DEFAULT_LIMITS, ...limits }))
    .prefault({}),
});
export type Blueprint = z.infer<typeof Blueprint>;

/** A goal can lower a limit, and never raise one. */
export function tighten(blueprint: Blueprint, wanted: Partial<Limits> = {}): Blueprint {
  const limits = { ...blueprint.limits };
  for (const name of Limits.keyof().options) limits[name] = Math.min(limits[name], wanted[name] ?? Infinity);
  return { ...blueprint, limits };
}
