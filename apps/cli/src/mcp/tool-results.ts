import type { RunView, StepView } from "@tercet/contracts";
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
export function stepOrItemsIn(run: RunView, step: StepView): StepView[] {
  const items = [...run.steps, ...run.replaced_steps].filter(
    ({ item_of, revision, status }) =>
      item_of === step.id && (revision === step.revision || status === "accepted"),
  );
  return items.length > 0 ? items : [findCurrentStep(step, run) ?? step];
}

/**
 * A step that the caller has asked for is still pending while it waits for a free slot, and counts as under
 * way.
 */
export function isUnderWay({ id, status }: StepView, { next_calls }: RunView): boolean {
  if (status === "pending") return !next_calls.some(({ step_id }) => step_id === id);
  return status === "executing" || status === "judging";
}

export function plannedStepsIn({ steps }: RunView): ToolOutput<"plan">["steps"] {
  return steps.map(({ id, description, criteria, estimated_time_ms, depends_on, status }) => ({
    id,
    description,
    criteria,
    estimated_time_ms: estimated_time_ms ?? 0,
    depends_on,
    status,
  }));
}

export function openRequestsIn({ requests }: RunView): PipelineState["requests"] {
  return requests.map(({ id, kind, step_id, message, choices }) => ({ id, kind, step_id, message, choices }));
}

export function pipelineStateOf(run: RunView, notes: string[]): PipelineState {
  const next = [...describeWhatToDoNext(run), ...notes].join(" ");
  return { pipeline_id: run.run_id, pipeline_status: run.status, next, requests: openRequestsIn(run) };
}

function describeWhatToDoNext({
  status,
  reason,
  ended_at,
  next_calls,
  requests,
  tasks,
  run_id,
}: RunView): string[] {
  if (ended_at)
    return [`Nothing: the pipeline has ended, and its status is ${status}. ${reason ?? ""}`.trim()];
  const calls = (["verify", "execute"] as const).flatMap((action) => {
    const ids = next_calls.filter((call) => call.action === action).map(({ step_id }) => step_id);
    return ids.length > 0 ? [`Call ${action}_step for: ${ids.join(", ")}.`] : [];
  });
  const requestLines = requests.map(
    ({ id, kind }) => `Request ${id} (${kind}) waits for a person, who sees it with: tercet show ${run_id}.`,
  );
  const workLines = tasks.length > 0 ? ["Work is under way: call get_pipeline_status in a while."] : [];
  return [...calls, ...requestLines, ...workLines];
}

export function executionOf(run: RunView, step: StepView): ToolSpecificFields<"execute"> {
  const parts = stepOrItemsIn(run, step);
  const emptyResult = { step_id: step.id, output: null, evidence: [], execution_time_ms: 0 };
  if (parts.some((part) => part.status !== "judging" && isUnderWay(part, run)))
    return {
      ...emptyResult,
      status: "running",
      error: "The attempt goes on. Call execute_step again to wait for it.",
    };
  const request = run.requests.find(({ step_id }) => parts.some(({ id }) => id === step_id));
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
      const reasonWithoutVerdict =
        part.reason ?? "There is no verdict yet. Call verify_step again to wait for it.";
      return withItemId(part, overtaken ?? verdict?.reason ?? reasonWithoutVerdict);
    });
  const hasVerdict = (word: string) => lastAttempts.some(({ verdict }) => verdict?.verdict === word);
  const rejection = hasVerdict("escalate")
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

export function progressOf(run: RunView): ToolSpecificFields<"status"> {
  const { requests } = run;
  // The items of a batch are counted, and the batch itself is not.
  const steps = run.steps.filter(({ id }) => !run.steps.some(({ item_of }) => item_of === id));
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
