import type { Attempt } from "../attempt.ts";
import type { EventOf } from "../events.ts";
import { type Run, type StepProgress, type StepState, stepOf } from "../run.ts";
import { addRemark } from "./requests.ts";

export function close(state: StepState, at: string): StepState {
  return state.ended_at ? state : { ...closeAttempts(state, at), ended_at: at };
}

export function closeAttempts(state: StepState, at: string): StepState {
  return { ...state, attempts: state.attempts.map((attempt) => ({ ended_at: at, ...attempt })) };
}

export function withStep(run: Run, id: string | undefined, change: (state: StepState) => StepState): Run {
  return { ...run, steps: run.steps.map((state) => (state.step.id === id ? change(state) : state)) };
}

export function withProgress(run: Run, id: string | undefined, progress: StepProgress): Run {
  return withStep(run, id, (state) => ({ ...state, progress }));
}

export function withAttempt(run: Run, id: string | undefined, change: Partial<Attempt>): Run {
  return withStep(run, id, (state) => ({
    ...state,
    attempts: state.attempts.map((attempt) =>
      attempt === state.attempts.at(-1) ? { ...attempt, ...change } : attempt,
    ),
  }));
}

export function land(run: Run, step_id: string): Run {
  const { result, built_on = 0 } = stepOf(run, step_id).attempts.at(-1) ?? {};
  if (!result?.files?.changed.length) return run;
  return { ...run, landed: [...run.landed, { ...result.files, step_id, built_on }] };
}

export function noteCall(run: Run, { action, step_id, steps, caller, remark }: EventOf<"step_called">): Run {
  if (action === "escalate") return remark ? addRemark(run, step_id, remark) : run;
  return steps.reduce(
    (noted, id) =>
      action === "verify"
        ? withAttempt(noted, id, { caller })
        : withStep(noted, id, (state) => ({ ...state, is_called: true })),
    run,
  );
}
