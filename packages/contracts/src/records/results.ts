import { Json, JsonObject } from "@tercet/base";
import * as z from "zod";
import { Ending } from "../runs/events.ts";
import { Name, Timestamp } from "../values/names.ts";

/** What a submitter is told when its run has ended, or its goal was refused. */
export const RunResult = z.object({
  run_id: Name,
  first_run_id: Name.describe(
    "The run that the submitter started. It differs from run_id for a retry or a follow-up.",
  ),
  requested_run_id: Name.nullable().describe("The goal's own run_id, if another run already had that id."),
  goal_sequence: z
    .int()
    .describe("The seq in the acknowledgement of the goal. It is 0 if no published goal started this run."),
  goal_hash: z.string(),
  status: Ending.shape.status,
  reason: z.string().nullable(),
  output: JsonObject,
  result: Json,
  ended_at: Timestamp,
  parts: z
    .int()
    .optional()
    .describe("Set if output and result were too large, and are left out. Ask for this many parts."),
});
export type RunResult = z.infer<typeof RunResult>;

/** Asks for the sender's own stored results. */
export const ResultsQuery = z.strictObject({
  command_id: Name,
  run_id: Name.optional().describe("Only the result of this run."),
  after: z.int().min(0).optional().describe("Only results stored since the reply that had this cursor."),
  part: z.int().min(1).optional().describe("With run_id: one part of a large result, counted from 1."),
  output: z
    .string()
    .optional()
    .describe("With part: the part is of this stored output, which the result names."),
});
export type ResultsQuery = z.infer<typeof ResultsQuery>;

/** The outcome of a submitter's command. It is not stored, and the same command sent again gets it again. */
export const CommandReply = z.object({
  command_id: Name,
  status: z.enum(["applied", "refused"]),
  reason: z.string().optional().describe("Why the command was refused."),
  run_id: Name.optional().describe(
    "The run that took the command, which may continue the run that it named.",
  ),
  results: z.array(RunResult).optional().describe("Oldest first. There may be more after the cursor."),
  goal_hash: z.string().optional().describe("Of the run that a query names, once that run has started."),
  cursor: z.int().optional().describe("The after of the next query."),
  part: z
    .base64()
    .optional()
    .describe("Decoded and joined in order, the parts are the whole result as JSON."),
});
export type CommandReply = z.infer<typeof CommandReply>;
