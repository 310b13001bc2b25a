import * as z from "zod";
import { Name } from "../values/names.ts";

/** Names or globs. One that starts with `!` leaves tools out. */
export const ToolPatterns = z.array(z.string().regex(/^!?[^!\s]\S*$/, "must be a tool's name or a glob"));

/**
 * How a blueprint restricts the executors' tools. It can remove tools and add approvals, but never add a tool that
 * the executor lacks, or remove an approval.
 */
export const ToolPolicy = z.object({
  /** A tool must be in each of these lists. */
  allowed: z.array(ToolPatterns),
  gated: ToolPatterns,
  /** The blueprint's `workspace.browser`. */
  browser: z.boolean().optional(),
});
export type ToolPolicy = z.infer<typeof ToolPolicy>;

/** What a blueprint allows a step. */
export const StepPolicy = z.object({
  /** By specialist, the default one included. */
  executors: z.record(Name, ToolPolicy),
  checks_only: z.boolean(),
  /** Set when no step may have `then_plan`, to the reason. */
  then_plan_obstacle: z.string().optional(),
  /** Who must do the last step of every plan, and the tools that the blueprint's criteria make that step call. */
  last_step: z.object({ specialist: Name, required_tools: z.array(z.string()) }).optional(),
});
export type StepPolicy = z.infer<typeof StepPolicy>;
