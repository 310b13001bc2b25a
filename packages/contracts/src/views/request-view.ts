import { Json, JsonObject } from "@tercet/base";
import * as z from "zod";
import { Step } from "../goals/plan.ts";
import { Choice, Request } from "../runs/request.ts";
import { CriterionResult } from "../tasks/judgement.ts";
import { ShownWrite } from "../tools/writes.ts";
import { Name, Timestamp } from "../values/names.ts";

export const AttemptSummary = z.object({
  step_id: Name,
  number: z.int(),
  evidence: z.array(z.string()),
  output: z.string().nullable().describe("Its two ends, if it is long."),
  error: z.string().nullable(),
  reason: z.string().nullable().describe("The critic's."),
  stopped_writes: z
    .array(z.string())
    .describe("The calls that the write check stopped, each with its reason."),
  failed_criteria: z.array(CriterionResult),
});
export type AttemptSummary = z.infer<typeof AttemptSummary>;

export const ChoiceEffect = z.object({
  choice: Choice,
  text: z.string().describe("What the choice does, in a sentence."),
  ends_run: z.enum(["yes", "no", "maybe", "without_text"]),
});
export type ChoiceEffect = z.infer<typeof ChoiceEffect>;

/** A request, with all that a person needs in order to answer it. */
export const RequestView = Request.omit({ task: true }).extend({
  step_id: Name.nullable(),
  raised_at: Timestamp,
  expires_at: Timestamp.nullable(),
  step: Step.optional(),
  item: Json.optional().describe("For a step that a for_each made."),
  attempts: z.array(AttemptSummary).optional().describe("For a review."),
  effects: z.array(ChoiceEffect).describe("One for each of the choices."),
  evidence: z
    .array(z.string())
    .optional()
    .describe(
      "For a call: the outputs that its step builds on, and its attempt's latest results. Each is cut to its two ends.",
    ),
  input_schema: JsonObject.optional().describe("For the approval of a call."),
  earlier_writes: z
    .array(ShownWrite)
    .optional()
    .describe("Those of its own scope that the call may repeat, the most alike first."),
});
export type RequestView = z.infer<typeof RequestView>;

export const InboxItem = RequestView.extend({
  run_id: Name,
  goal: z.string(),
  input: z.string().nullable().describe("The goal's input as JSON, with long texts and lists cut."),
});
export type InboxItem = z.infer<typeof InboxItem>;
