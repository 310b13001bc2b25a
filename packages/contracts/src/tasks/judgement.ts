import { Json } from "@tercet/base";
import * as z from "zod";
import { GuardrailHalt } from "../blueprints/guardrails.ts";
import { WorkspaceChanges } from "../goals/workspace.ts";
import { FailedEdit, ToolUse } from "../tools/tools.ts";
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
  failed_edit: FailedEdit.optional(),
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

/** The result of one command of a merge check. The name is the command. */
export const MergeResult = CriterionResult.extend({
  /** The command fails without the step's changes too, so it is not held against the step. */
  is_obsolete: z.boolean().optional(),
});
export type MergeResult = z.infer<typeof MergeResult>;

export const Judge = z.enum(["checks", "model", "person"]);
export type Judge = z.infer<typeof Judge>;

/** A harmful change that the critic found to have been made already, in words for a person. */
const Harm = z.string().optional();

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
  harm: Harm,
  /** The step is its plan's only one, and the verdict also held it against the goal, as a final review would. */
  covers_goal: z.boolean().optional(),
  result_hash: z.string(),
});
export type Verdict = z.infer<typeof Verdict>;

/** The verdict on a whole run. There is no step to do again, so it cannot be `retry`. */
export const FinalReview = Verdict.pick({
  reason: true,
  criteria_results: true,
  judged_by: true,
  overruled: true,
  harm: true,
}).extend({
  verdict: z.enum(["accept", "escalate"]),
  step_id: Name.optional().describe(
    "Set when this is the verdict on the plan's only step, which stood for a final review.",
  ),
});
export type FinalReview = z.infer<typeof FinalReview>;

/** The critic's verdict on the calls that one turn of the executor's model proposed, before any of them is made. */
export const WriteVerdict = Verdict.pick({ verdict: true, reason: true, harm: true }).extend({
  /** For each call in order, one sentence for a person: who is affected, by how much, and on what evidence. */
  summaries: z.array(z.string()),
  /** The idempotency keys of the writes in doubt whose errors show that they changed nothing. */
  cleared_doubts: z.array(z.string()).optional(),
});
export type WriteVerdict = z.infer<typeof WriteVerdict>;

export const WriteCheck = WriteVerdict.extend({
  /** Counts up within an attempt. */
  number: z.int(),
  /** An `accept` covers exactly these calls, with these arguments. */
  calls: z.array(ToolUse),
});
export type WriteCheck = z.infer<typeof WriteCheck>;
