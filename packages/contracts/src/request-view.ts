import * as z from "zod";
import type { Attempt } from "./attempt.ts";
import { asText, Json, JsonObject } from "./json.ts";
import { CriterionResult } from "./judgement.ts";
import { Name, Timestamp } from "./names.ts";
import { Step } from "./plan.ts";
import { InputError } from "./problems.ts";
import { Request } from "./request.ts";
import { describeAnswer, type OpenRequest, type Run, stepsConcerned } from "./run.ts";
import { excerpt } from "./text.ts";
import { ShownWrite } from "./writes.ts";

const OUTPUT_EXCERPT = 2_000;

export const AttemptSummary = z.object({
  step_id: Name,
  number: z.int(),
  evidence: z.array(z.string()),
  output: z.string().nullable().describe("The beginning of it."),
  error: z.string().nullable(),
  reason: z.string().nullable().describe("The critic's."),
  failed_criteria: z.array(CriterionResult),
});
export type AttemptSummary = z.infer<typeof AttemptSummary>;

/** A request, with all that a person needs in order to answer it. */
export const RequestView = Request.omit({ task: true }).extend({
  step_id: Name.nullable(),
  raised_at: Timestamp,
  expires_at: Timestamp.nullable(),
  step: Step.optional(),
  item: Json.optional().describe("For a step that a for_each made."),
  attempts: z.array(AttemptSummary).optional().describe("For a review."),
  input_schema: JsonObject.optional().describe("For the approval of a call."),
  earlier_writes: z
    .array(ShownWrite)
    .optional()
    .describe("Those of its own scope that the call may repeat, the most alike first."),
});
export type RequestView = z.infer<typeof RequestView>;

export const InboxItem = RequestView.extend({ run_id: Name, goal: z.string() });
export type InboxItem = z.infer<typeof InboxItem>;

export function requestViewOf(run: Run, { task: _task, ...request }: OpenRequest): RequestView {
  const state = run.steps.find(({ step }) => step.id === request.step_id);
  const parked = state?.progress.status === "parked" ? state.progress : undefined;
  return {
    ...request,
    step_id: request.step_id ?? null,
    expires_at: request.expires_at ?? null,
    step: state?.step,
    item: state?.batch?.item,
    attempts:
      request.kind === "review"
        ? stepsConcerned(run, request).flatMap(({ step, attempts }) =>
            attempts.map((attempt) => summaryOf(step.id, attempt)),
          )
        : undefined,
    input_schema: parked?.input_schema,
    earlier_writes: parked?.earlier_writes,
  };
}

function summaryOf(step_id: string, { number, result, verdict }: Attempt): AttemptSummary {
  const output = result?.output ?? null;
  return {
    step_id,
    number,
    evidence: result?.evidence ?? [],
    output: output === null ? null : excerpt(asText(output), OUTPUT_EXCERPT),
    error: result?.error ?? null,
    reason: verdict?.reason ?? null,
    failed_criteria: verdict?.criteria_results.filter(({ passed }) => !passed) ?? [],
  };
}

/** The request that an answer means when it names none. */
export function onlyRequest({
  run_id,
  requests,
  answers,
}: Pick<Run, "run_id" | "answers"> & { requests: { id: string; step_id?: string | null }[] }): string {
  const [request, second] = requests;
  if (!request) {
    throw new InputError(
      [`Run ${run_id} has no open request.`, ...answers.slice(-1).map(describeAnswer)].join(" "),
    );
  }
  if (!second) return request.id;
  const open = requests.map(({ id, step_id }) => (step_id ? `${id} (step ${step_id})` : id)).join(", ");
  throw new InputError(`Run ${run_id} has several open requests: ${open}. Name one with --request.`);
}
