import type { RequestView, RunView, StepView, WriteCheck } from "@tercet/contracts";
import { describeOpenWait, describeStoppedWrites, describeStoppedWritesOf } from "@tercet/run";
import { countedStepsOf } from "@tercet/run/wording";
import type { PipelineState, ToolOutput } from "./tool-schemas.ts";

// These pure functions turn a run into the outputs of the MCP tools.

type ToolSpecificFields<Tool extends "execute" | "verify" | "status"> = Omit<
  ToolOutput<Tool>,
  keyof PipelineState
>;

/**
 * Finds the current view of a step. The revision is compared too, because a later plan may have given the
 * step's id to another step.
 */
function findCurrentStep({ id, revision }: StepView, run: RunView): StepView | undefined {
  return [...run.steps, ...run.replaced_steps].find((step) => step.id === id && step.revision === revision);
}

/** Returns the items of a batch, or else the step itself. */
function stepOrItemsIn(run: RunView, step: StepView): StepView[] {
  const items = [...run.steps, ...run.replaced_steps].filter(
    ({ item_of, revision, status }) =>
      item_of === step.id && (revision === step.revision || status === "accepted"),
  );
  return items.length > 0 ? items : [findCurrentStep(step, run) ?? step];
}

/** No step starts, and no write is checked, until a person has answered this review. */
const findHarmReview = ({ requests }: RunView) => requests.find(({ cause }) => cause === "harm");

/** The request that a step cannot go on without. */
function findBlockingRequest({ id, status }: StepView, run: RunView): RequestView | undefined {
  const own = run.requests.find(({ step_id }) => step_id === id);
  return own ?? (status === "pending" ? findHarmReview(run) : undefined);
}

/**
 * A step that the caller has asked for is still pending while it waits for a free slot, and counts as under
 * way.
 */
function isUnderWay({ id, status }: StepView, run: RunView): boolean {
  if (status === "pending")
    return !findHarmReview(run) && !run.next_calls.some(({ step_id }) => step_id === id);
  return status === "executing" || status === "judging";
}

/**
 * Whether a call about the step can be answered. The caller has no tool for planning or for the final review, so a call
 * also waits for whichever of them it has started.
 */
export function isSettled(step: StepView, run: RunView): boolean {
  return (
    run.tasks.every(({ step_id }) => step_id !== null) &&
    stepOrItemsIn(run, step).every((part) => part.status !== "escalated" && !isUnderWay(part, run))
  );
}

/** A write check that escalates takes the place of the attempt's verdict. */
export function findEscalatedWriteCheck({ history }: StepView): WriteCheck | undefined {
  return history.at(-1)?.write_checks?.find(({ verdict }) => verdict === "escalate");
}

/** The steps that are left, if a plan later than `revision` has been adopted. */
export function revisedStepsIn(run: RunView, revision: number): ToolOutput<"plan">["steps"] | undefined {
  return run.revision > revision
    ? plannedStepsIn(run).filter(({ status }) => status !== "accepted" && status !== "skipped")
    : undefined;
}

export function plannedStepsIn({ steps }: RunView): ToolOutput<"plan">["steps"] {
  return steps.map(
    ({ id, description, criteria, estimated_time_ms, depends_on, writes, then_plan, status }) => ({
      id,
      description,
      criteria,
      estimated_time_ms: estimated_time_ms ?? 0,
      depends_on,
      writes,
      then_plan,
      status,
    }),
  );
}

export function openRequestsIn({ requests }: RunView): PipelineState["requests"] {
  return requests.map(({ id, kind, cause, step_id, message, summary, choices }) => ({
    id,
    kind,
    cause,
    step_id,
    message,
    summary,
    choices,
  }));
}

export function pipelineStateOf(run: RunView, notes: string[]): PipelineState {
  const next = [...describeWhatToDoNext(run), ...notes].join(" ");
  return { pipeline_id: run.run_id, pipeline_status: run.status, next, requests: openRequestsIn(run) };
}

function describeWhatToDoNext(run: RunView): string[] {
  const { status, reason, ended_at, next_calls, requests, waits, tasks, run_id } = run;
  if (ended_at)
    return [`Nothing: the pipeline has ended, and its status is ${status}. ${reason ?? ""}`.trim()];
  const harmReview = findHarmReview(run);
  const alarm = harmReview
    ? [
        `A harmful change has been made: tell your user now what request ${harmReview.id} says. No step starts until a person answers it.`,
      ]
    : [];
  const calls = ["verify", "execute"].flatMap((action) => {
    const ids = next_calls.filter((call) => call.action === action).map(({ step_id }) => step_id);
    return ids.length > 0 ? [`Call ${action}_step for: ${ids.join(", ")}.`] : [];
  });
  const requestLines = requests.map(
    ({ id, kind }) => `Request ${id} (${kind}) waits for a person, who sees it with: tercet show ${run_id}.`,
  );
  const waitLines = waits.map(
    (wait) => `Step ${wait.step_id} waits ${describeOpenWait(wait)}, and ends by itself.`,
  );
  const work = tasks.length > 0 ? "Work is under way:" : run.queued && `${run.queued.reason} So`;
  const workLines = work ? [`${work} call get_pipeline_status in a while.`] : [];
  return [...alarm, ...calls, ...requestLines, ...waitLines, ...workLines];
}

export function executionOf(run: RunView, step: StepView): ToolSpecificFields<"execute"> {
  const parts = stepOrItemsIn(run, step);
  const stopped_writes = parts.flatMap(({ history }) => history.slice(-1).flatMap(describeStoppedWritesOf));
  const emptyResult = { step_id: step.id, output: null, evidence: [], stopped_writes, execution_time_ms: 0 };
  if (parts.some((part) => part.status !== "judging" && isUnderWay(part, run)))
    return {
      ...emptyResult,
      status: "running",
      error: "The attempt goes on. Call execute_step again to wait for it.",
    };
  const request = parts.map((part) => findBlockingRequest(part, run)).find(Boolean);
  if (request)
    return { ...emptyResult, status: "waiting", error: `The step waits for a person. ${request.message}` };

  const results = parts.flatMap(({ history }) => history.at(-1)?.result ?? []);
  const currentStep = findCurrentStep(step, run) ?? step;
  if (currentStep.status === "skipped" || (results.length === 0 && currentStep.status !== "accepted"))
    return {
      ...emptyResult,
      status: "failed",
      error: currentStep.reason ?? run.reason ?? `The step is ${currentStep.status}.`,
    };
  const statuses = new Set(results.map(({ status }) => status));
  const isBatch = parts[0]?.id !== step.id;
  return {
    step_id: step.id,
    status: statuses.size > 1 ? "partial" : ([...statuses][0] ?? "completed"),
    output: isBatch ? results.map(({ output }) => output) : (results[0]?.output ?? currentStep.output),
    evidence: results.flatMap(({ evidence }) => evidence),
    stopped_writes,
    execution_time_ms: results.reduce((sum, result) => sum + result.execution_time_ms, 0),
    error: results.flatMap(({ error }) => error ?? []).join("\n") || undefined,
  };
}

export function verificationOf(run: RunView, step: StepView): ToolSpecificFields<"verify"> {
  const parts = stepOrItemsIn(run, step);
  const withItemId = (part: StepView, text: string) => (part.id === step.id ? text : `${part.id}: ${text}`);
  const lastAttempts = parts.map((part) => ({ part, ...part.history.at(-1) }));
  const passed = findCurrentStep(step, run)?.status === "accepted";
  const reasons = lastAttempts
    .filter(({ part }) => part.status !== "accepted")
    .map(({ part, verdict, overtaken }) => {
      const escalated = findEscalatedWriteCheck(part);
      const reasonWithoutVerdict =
        findBlockingRequest(part, run)?.message ??
        (escalated && describeStoppedWrites(escalated)) ??
        part.reason ??
        "There is no verdict yet. Call verify_step again to wait for it.";
      return withItemId(part, overtaken ?? verdict?.reason ?? reasonWithoutVerdict);
    });
  const hasVerdict = (word: string) => lastAttempts.some(({ verdict }) => verdict?.verdict === word);
  const rejection =
    hasVerdict("escalate") || parts.some(findEscalatedWriteCheck)
      ? "escalate"
      : hasVerdict("retry") || lastAttempts.some(({ overtaken }) => overtaken)
        ? "retry"
        : null;
  return {
    step_id: step.id,
    passed,
    verdict: passed ? "accept" : rejection,
    criteria_results: lastAttempts.flatMap(({ part, verdict }) =>
      (verdict?.criteria_results ?? []).map((result) => ({ ...result, name: withItemId(part, result.name) })),
    ),
    attempt_number: Math.max(...parts.map(({ attempts }) => attempts)),
    feedback: reasons.join("\n") || undefined,
  };
}

export function statusFieldsOf(run: RunView): ToolSpecificFields<"status"> {
  const { requests } = run;
  const steps = countedStepsOf(run.steps);
  const count = (...statuses: StepView["status"][]) =>
    steps.filter(({ status }) => statuses.includes(status)).length;
  const exhaustedCount = requests.filter(({ cause }) => cause === "attempts").length;
  const currentStepId =
    run.tasks.find(({ step_id }) => step_id)?.step_id ??
    run.next_calls[0]?.step_id ??
    requests.find(({ step_id }) => step_id)?.step_id;
  return {
    task: run.goal,
    current_step: currentStepId ?? null,
    total_steps: steps.length,
    steps_completed: count("accepted"),
    steps_failed: count("failed", "skipped", "escalated") + exhaustedCount,
    escalated: requests.length > 0,
    progress_percent:
      steps.length === 0 ? 0 : Math.floor((100 * count("accepted", "skipped")) / steps.length),
    steps: plannedStepsIn(run),
    output: run.output,
  };
}
