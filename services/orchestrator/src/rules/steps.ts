import { type Choice, counted, isSettled, type Run, type RunEvent, type StepState } from "@tercet/contracts";
import { issueTask, raise } from "./issue.ts";
import { escalate } from "./plans.ts";

/** Deals with a step that is stuck, if there is one. Otherwise starts every step that can start. */
export function moveSteps(run: Run): RunEvent[] {
  for (const state of run.steps) {
    const events = unstick(run, state);
    if (events.length > 0) return events;
  }
  return startReadySteps(run);
}

function unstick(run: Run, state: StepState): RunEvent[] {
  const { step, progress } = state;
  if (progress.status !== "exhausted" && progress.status !== "stalled") return [];
  if (run.requests.some(({ step_id }) => step_id === step.id)) return [];

  const hasResult = state.attempts.at(-1)?.result !== undefined;
  const choices: Choice[] = ["retry", "replan", ...(hasResult ? (["accept"] as const) : []), "skip", "fail"];
  const review = { kind: "review", step_id: step.id, choices } as const;
  if (progress.status === "stalled") {
    return [raise(run, { ...review, cause: "fault", message: progress.reason, task: progress.task })];
  }

  const reason = `Step ${step.id} was rejected ${counted(state.attempts.length, "time")}. ${progress.reason}`;
  switch (run.blueprint.on_exhausted) {
    case "human":
      return [raise(run, { ...review, cause: "attempts", message: reason })];
    case "replan":
      return escalate(step.id, reason);
    case "skip":
      return [{ type: "step_skipped", step_id: step.id, reason }];
    case "fail":
      return [{ type: "failure_called", reason }];
  }
}

function startReadySteps(run: Run): RunEvent[] {
  const settled = new Set(run.steps.filter(isSettled).map(({ step }) => step.id));
  const freeSlots = run.blueprint.limits.max_parallel_steps - run.awaited.length;
  return run.steps
    .filter(
      ({ step, progress }) => progress.status === "pending" && step.depends_on.every((id) => settled.has(id)),
    )
    .slice(0, Math.max(freeSlots, 0))
    .flatMap((state) => startAttempt(run, state));
}

function startAttempt(run: Run, { step, revision, attempts }: StepState): RunEvent[] {
  const number = attempts.length + 1;
  const attempt_id = `${step.id}:r${revision}:a${number}`;
  return [
    { type: "attempt_started", step_id: step.id, attempt_id, number },
    issueTask(run, { kind: "execute", step_id: step.id, attempt_id, resumption: 0 }),
  ];
}
