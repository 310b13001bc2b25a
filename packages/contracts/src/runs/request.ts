import { JsonObject } from "@tercet/base";
import * as z from "zod";
import { Plan } from "../goals/plan.ts";
import { TaskRef } from "../tasks/task-ref.ts";
import { Elicitation } from "../tools/elicitation.ts";
import { CallRuling, PendingCall, ToolUse } from "../tools/tools.ts";
import { Name, Timestamp } from "../values/names.ts";

export const Choice = z.enum([
  "reply",
  "retry",
  "replan",
  "skip",
  "fail",
  ...CallRuling.shape.choice.options,
]);
export type Choice = z.infer<typeof Choice>;

/** A decision that the run needs from a person. */
export const Request = z.object({
  id: Name,
  kind: z.enum(["review", "clarification", ...PendingCall.shape.kind.options]),
  cause: z.enum([
    "question",
    "attempts",
    "caller",
    "replans",
    "fault",
    "call",
    "repeat",
    "denied",
    "edit_failed",
    "plan",
    "writes_in_doubt",
    "restored",
    "harm",
    "evidence",
    "dropped_criterion",
    "form",
    "link",
    "message",
  ]),
  step_id: Name.optional(),
  message: z.string(),
  choices: z.array(Choice),
  /** The call that is in question. */
  call: ToolUse.optional(),
  summary: z
    .string()
    .optional()
    .describe("The critic's sentence about the call: who is affected, by how much, and on what evidence."),
  elicitation: Elicitation.optional().describe("What the call's server asks."),
  /** The plan that is to be approved. */
  plan: Plan.optional(),
  /** The task that could not be finished. */
  task: TaskRef.optional(),
});
export type Request = z.infer<typeof Request>;

/** How a request was closed, unless it was withdrawn. */
export const GivenAnswer = z.object({
  request_id: Name,
  kind: Request.shape.kind,
  step_id: Name.optional(),
  attempt_id: z.string().optional(),
  call: ToolUse.optional().describe("As it was shown."),
  elicitation: Elicitation.optional(),
  choice: z.enum([...Choice.options, "expired"]),
  principal: z.string().optional().describe("Absent when it expired."),
  at: Timestamp,
  text: z.string().optional(),
  arguments: JsonObject.optional(),
  values: JsonObject.optional(),
});
export type GivenAnswer = z.infer<typeof GivenAnswer>;
