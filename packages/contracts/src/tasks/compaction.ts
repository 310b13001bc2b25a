import * as z from "zod";
import { Text } from "../values/names.ts";
import { Usage } from "../values/usage.ts";

const Tokens = z.int().min(1_000);

export const ContextSettings = z.strictObject({
  /** Compaction starts here, or at half the model's window if that is lower. */
  compact_at_tokens: Tokens.default(200_000),
  keep_recent_tokens: Tokens.default(20_000),
  max_result_tokens: Tokens.default(10_000),
  /** By default, the executor's. */
  summary_model: Text.optional(),
});
export type ContextSettings = z.infer<typeof ContextSettings>;

export const CompactionSummary = z.object({
  active_task: z.string(),
  goal_of_step: z.string(),
  constraints: z.string(),
  completed_actions: z.string(),
  current_state: z.string(),
  blockers: z.string(),
  decisions: z.string(),
  pending_asks: z.string(),
  remaining_work: z.string(),
});
export type CompactionSummary = z.infer<typeof CompactionSummary>;

/** Shortens what the model is sent in later requests. The journal itself keeps every entry. */
export const Compaction = z.object({
  type: z.literal("compaction"),
  /** The ids of the calls whose results are left out because a later call gave the same result. */
  duplicates: z.array(z.string()),
  /** Results of the last turn that would not fit together, and how much of each is shown. */
  excerpts: z.object({ calls: z.array(z.string()), bytes: z.int() }).optional(),
  /** Stands in for this many turns from the start, and for any earlier summary. */
  summary: z
    .object({
      turns: z.int(),
      sections: CompactionSummary,
      by: z.enum(["model", "journal"]),
      text: z.string(),
    })
    .optional(),
  /** The compaction was made because the API had refused a request as too long. */
  forced: z.boolean(),
  tokens_before: z.number(),
  tokens_after: z.number(),
  usage: Usage.omit({ working_time_ms: true }).optional(),
  duration_ms: z.number(),
});
export type Compaction = z.infer<typeof Compaction>;
