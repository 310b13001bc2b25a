import { Json } from "@tercet/base";
import * as z from "zod";
import { Name, Text } from "../values/names.ts";
import { Limits } from "./limits.ts";
import { OutputSchema } from "./output.ts";
import { Checks, Plan } from "./plan.ts";
import { GoalWorkspace } from "./workspace.ts";

export const MAX_GOAL_BYTES = 512 * 1024;

/** Starts the id of a run whose goal brought none, so that no chosen id can collide with one. */
export const DERIVED_ID_PREFIX = "auto-";

/** The most urgent comes first. */
export const Priority = z.enum(["high", "normal", "low"]);
export type Priority = z.infer<typeof Priority>;

export const Scope = Text.max(256, "must have at most 256 characters");

export const Goal = z.strictObject({
  run_id: Name.refine(
    (id) => !id.startsWith(DERIVED_ID_PREFIX),
    `must not start with "${DERIVED_ID_PREFIX}", which is reserved; choose another id`,
  )
    .optional()
    .describe("The same goal under the same id is one run."),
  goal: Text.describe("What is wanted."),
  input: Json.optional().describe("Any JSON. A step is shown only the parts that it points to."),
  blueprint: Name.optional().describe("One of those in the orchestrator's config."),
  scope: Scope.optional().describe(
    "Whose work this is, as a path such as acme/customer-17. Only runs of the same scope share lessons and playbooks.",
  ),
  priority: Priority.optional().describe("Who goes first when workers are busy. By default, normal."),
  limits: Limits.partial().optional().describe("They can only lower the blueprint's."),
  plan: Plan.optional().describe("Steps to run in place of the planner's."),
  checks: Checks.optional(),
  output: OutputSchema.optional(),
  workspace: GoalWorkspace.optional().describe("With no snapshot, the workspace starts empty."),
  stepped: z.boolean().optional().describe("Each attempt, and each verdict, waits for a step command."),
});
export type Goal = z.infer<typeof Goal>;
/** A goal as a program writes it, before defaults are filled in. */
export type GoalInput = z.input<typeof Goal>;
