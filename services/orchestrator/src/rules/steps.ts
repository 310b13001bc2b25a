import {
  type Choice,
  counted,
  isSettled,
  type Request,
  type Run,
  type RunEvent,
  type StepState,
} from "@tercet/contracts";
import { issueTask, raise } from "./issue.ts";
import { escalate, isMootAfterEscalation, needsPlan } from "./plans.ts";

/** Deals with the first step that cannot go on by itself and has not been dealt with. */
export function unstickStep(run: Run): RunEvent[] {
  for (const state of run.steps) {
    const events = unstick(run, state);
    if (events.length > 0) return events;
  }
  return [];
}

function unstick(run: Run, state: StepState): RunEvent[] {
  const { step, progress, attempts } = state;
  const step_id = step.id;
  const ask = (request: Omit<Request, "id">) => {
    const asked = run.requests.some((open) => open.step_id === step_id);
    return asked || (needsPlan(run) && isMootAfterEscalation(request)) ? [] : [raise(run, request)];
  };

  switch (progress.status) {
    case "parked": {
      const { kind, call, task, reason } = progress;
      const choices: Choice[] = kind === "approval" ? ["approve", "deny"] : ["done", "repeat", "fail"];
      return ask({ kind, cause: "call", step_id, message: reason, choices, call, task });
    }
    case "stalled": {
      const review = { ...reviewOf(state), message: progress.reason, task: progress.task };
      if (!progress.writes_in_doubt) return ask({ ...review, cause: "fault" });
      // Only resuming the attempt can tell what it wrote, so the run cannot go on without it.
      return ask({ ...review, cause: "writes_in_doubt", choices: ["retry", "fail"] });
    }
    case "exhausted": {
      const reason = `Step ${step_id} was rejected ${counted(attempts.length, "time")}. ${progress.reason}`;
      const { on_exhausted } = run.blueprint;
      if (on_exhausted === "human") return ask({ ...reviewOf(state), cause: "attempts", message: reason });
      if (on_exhausted === "replan") return escalate(step_id, reason);
      return [
        on_exhausted === "skip"
          ? { type: "step_skipped", step_id, reason }
          : { type: "failure_called", reason },
      ];
    }
    default:
      return [];
  }
}

function reviewOf({ step, attempts }: StepState) {
  const acceptable: Choice[] = attempts.at(-1)?.result ? ["accept"] : [];
  const choices: Choice[] = ["retry", "replan", ...acceptable, "skip", "fail"];
  return { kind: "review", step_id: step.id, choices } as const;
}

export function startReadySteps(run: Run): RunEvent[] {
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
