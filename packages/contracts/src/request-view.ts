import type { Attempt } from "./attempt.ts";
import { asText, type Json, type JsonObject } from "./json.ts";
import type { CriterionResult } from "./judgement.ts";
import type { Step } from "./plan.ts";
import { InputError } from "./problems.ts";
import type { Request } from "./request.ts";
import { describeAnswer, type OpenRequest, type Run, stepsConcerned } from "./run.ts";
import { excerpt } from "./text.ts";

const OUTPUT_EXCERPT = 2_000;

export interface AttemptSummary {
  step_id: string;
  number: number;
  evidence: string[];
  /** The beginning of it. */
  output: string | null;
  error: string | null;
  /** The critic's. */
  reason: string | null;
  failed_criteria: CriterionResult[];
}

/** A request, with all that a person needs in order to answer it. */
export interface RequestView extends Omit<Request, "task" | "step_id"> {
  step_id: string | null;
  raised_at: string;
  expires_at: string | null;
  step?: Step;
  /** For a step that a `for_each` made. */
  item?: Json;
  /** For a review. */
  attempts?: AttemptSummary[];
  /** For the approval of a call. */
  input_schema?: JsonObject;
}

export function requestViewOf(run: Run, { task: _task, ...request }: OpenRequest): RequestView {
  const state = run.steps.find(({ step }) => step.id === request.step_id);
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
    input_schema: state?.progress.status === "parked" ? state.progress.input_schema : undefined,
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
