import { Json } from "@tercet/base";
import * as z from "zod";
import { GuardrailHalt } from "../blueprints/guardrails.ts";
import { WorkspaceChanges } from "../goals/workspace.ts";
import { Name } from "../values/names.ts";

/** What the executor's model says that it did. The critic checks these claims against the journal. */
export const ExecutorClaims = z.object({
  tool_calls_made: z.array(z.string()),
  files_changed: z.array(z.string()),
});
export type ExecutorClaims = z.infer<typeof ExecutorClaims>;

export const Result = z.object({
  step_id: Name,
  status: z.enum(["completed", "failed", "partial"]),
  output: Json,
  /** Written by the service from the journal, never by a model. */
  evidence: z.array(z.string()),
  execution_time_ms: z.number(),
  error: z.string().optional(),
  claims: ExecutorClaims.optional(),
  /** How the attempt's files differ from the accepted files. The changes are applied if the result is accepted. */
  files: WorkspaceChanges.optional(),
  /** Set when a guardrail ended the attempt. */
  halt: GuardrailHalt.optional(),
  /**
   * A hash of the tools and arguments of the model's calls, in order. It shows when a retry has repeated the attempt
   * before it.
   */
  calls_hash: z.string().optional(),
});
export type Result = z.infer<typeof Result>;

export const CriterionResult = z.object({
  name: z.string(),
  passed: z.boolean(),
  actual: z.string().optional(),
  expected: Json.optional(),
  /** Set when the critic's model, and not a mechanical check, produced this finding. */
  by_model: z.boolean().optional(),
  /** The score of a rubric's criterion, from 0 to 10. */
  score: z.number().optional(),
});
export type CriterionResult = z.infer<typeof CriterionResult>;

export const Judge = z.enum(["checks", "model", "person"]);
export type Judge = z.infer<typeof Judge>;

export const Verdict = z.object({
  step_id: Name,
  verdict: z.enum(["accept", "retry", "escalate"]),
  reason: z.string(),
  attempt_number: z.int(),
  criteria_results: z.array(CriterionResult),
  /** The weighted mean of the rubric's scores. */
  score: z.number().optional(),
  judged_by: Judge,
  /** The model said accept, and a criterion had failed. */
  overruled: z.boolean().optional(),
  result_hash: z.string(),
});
export type Verdict = z.infer<typeof Verdict>;

/** The verdict on a whole run. There is no step to do again, so it cannot be `retry`. */
export const FinalReview = Verdict.pick({ reason: true, criteria_results: true, judged_by: true }).extend({
  verdict: z.enum(["accept", "escalate"]),
});
export type FinalReview = z.infer<typeof FinalReview>;
