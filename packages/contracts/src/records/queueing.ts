import * as z from "zod";
import { Priority } from "../goals/goal.ts";
import { Timestamp } from "../values/names.ts";

/** Why a run that has work to do may not do it yet. */
export const QueueReason = z.object({
  cause: z.enum(["workers", "max_running", "max_cost_usd_per_day"]),
  reason: z.string(),
  needs_model: z.boolean().describe("Its next work calls a model."),
});
export type QueueReason = z.infer<typeof QueueReason>;

/** Runs that are alike in all of this wait in one line, and are admitted in order. */
export const RunLine = z.object({
  priority: Priority,
  scope: z.string().optional(),
  /** Stands for the run's blueprint and the tools that its given plan calls. Such runs tend to be held up together. */
  kind: z.string(),
  has_begun: z.boolean(),
});
export type RunLine = z.infer<typeof RunLine>;

export const QueuedMarker = RunLine.extend({ ...QueueReason.omit({ reason: true }).shape, since: Timestamp });
export type QueuedMarker = z.infer<typeof QueuedMarker>;

/** What one run has cost on one day. It names neither the run nor its scope, so it can outlast an erasure. */
export const Spending = z.object({
  day: z.iso.date(),
  cost_usd: z.number(),
  /** The hashes of the patterns in `scopes` that it counts against. */
  limits: z.array(z.string()),
});
export type Spending = z.infer<typeof Spending>;
