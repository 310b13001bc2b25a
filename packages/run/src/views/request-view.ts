import { asText, excerptOfEnds, InputError, type Json } from "@tercet/base";
import type { Attempt, AttemptSummary, RequestView } from "@tercet/contracts";
import { describeClosedRequest, stepOf, stepsThatRequestIsAbout } from "../state/queries.ts";
import type { OpenRequest, Run, StepState } from "../state/run.ts";
import { isStoredOutput } from "../state/stored-outputs.ts";
import { effectsOfChoices } from "./choice-effects.ts";
import { describeStoppedWritesOf } from "./describe.ts";

const OUTPUT_EXCERPT = 2_000;
const EVIDENCE_EXCERPT = 500;
const OUTPUTS_SHOWN = 5;

export function requestViewOf(run: Run, { task: _task, ...request }: OpenRequest): RequestView {
  const state = run.steps.find(({ step }) => step.id === request.step_id);
  const pendingCall = state?.progress.status === "awaiting_call_ruling" ? state.progress : undefined;
  return {
    ...request,
    step_id: request.step_id ?? null,
    expires_at: request.expires_at ?? null,
    step: state?.step,
    item: state?.batch?.item,
    attempts:
      request.kind === "review"
        ? stepsThatRequestIsAbout(run, request).flatMap(({ step, attempts }) =>
            attempts.map((attempt) => attemptSummaryOf(step.id, attempt)),
          )
        : undefined,
    effects: effectsOfChoices(run, request, state),
    evidence: state && pendingCall && [...describeOutputsUsedBy(run, state), ...(pendingCall.evidence ?? [])],
    input_schema: pendingCall?.input_schema,
    earlier_writes: pendingCall?.earlier_writes,
  };
}

/** An item sees only its own part of the list, which the request shows as `item`. */
function describeOutputsUsedBy(run: Run, { step, batch }: StepState): string[] {
  return (batch ? [] : step.depends_on.slice(-OUTPUTS_SHOWN)).flatMap((id) => {
    const { progress } = stepOf(run, id);
    if (progress.status !== "accepted") return [];
    return [
      `Step ${id} gave: ${excerptOfEnds(textOfOutput(progress.output, JSON.stringify), EVIDENCE_EXCERPT)}`,
    ];
  });
}

function textOfOutput(output: Json, format: (value: Json) => string = asText): string {
  if (isStoredOutput(output)) return `${output.start} [the rest of ${output.bytes} bytes is left out]`;
  return typeof output === "string" ? output : format(output);
}

function attemptSummaryOf(step_id: string, attempt: Attempt): AttemptSummary {
  const { number, result, verdict } = attempt;
  const output = result?.output ?? null;
  return {
    step_id,
    number,
    evidence: result?.evidence ?? [],
    output: output === null ? null : excerptOfEnds(textOfOutput(output), OUTPUT_EXCERPT),
    error: result?.error ?? null,
    reason: verdict?.reason ?? null,
    stopped_writes: describeStoppedWritesOf(attempt),
    failed_criteria: verdict?.criteria_results.filter(({ passed }) => !passed) ?? [],
  };
}

/** The request that an answer means when it names none. */
export function idOfOnlyOpenRequest({
  run_id,
  requests,
  answers,
}: Pick<Run, "run_id" | "answers"> & { requests: { id: string; step_id?: string | null }[] }): string {
  const [request, second] = requests;
  if (!request) {
    throw new InputError(
      [`Run ${run_id} has no open request.`, ...answers.slice(-1).map(describeClosedRequest)].join(" "),
    );
  }
  if (!second) return request.id;
  const open = requests.map(({ id, step_id }) => (step_id ? `${id} (step ${step_id})` : id)).join(", ");
  throw new InputError(`Run ${run_id} has several open requests: ${open}. Name one with --request.`);
}
