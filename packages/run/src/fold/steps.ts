import type { Attempt, EventOf } from "@tercet/contracts";
import { stepOf } from "../state/queries.ts";
import type { Run, StepProgress, StepState } from "../state/run.ts";
import { withRemark } from "./requests.ts";
import { withSharedShape } from "./shared-shape.ts";

export function withStepEnded(state: StepState, at: string): StepState {
  return state.ended_at ? state : { ...withAttemptsEnded(state, at), ended_at: at };
}

export function withAttemptsEnded(state: StepState, at: string): StepState {
  return { ...state, attempts: state.attempts.map((attempt) => ({ ended_at: at, ...attempt })) };
}

export function withStep(run: Run, id: string | undefined, change: (state: StepState) => StepState): Run {
  const index = run.steps.findIndex(({ step }) => step.id === id);
  const state = run.steps[index];
  return state ? { ...run, steps: run.steps.with(index, withSharedShape(change(state))) } : run;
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

export function withWriteCheck(run: Run, { step_id, check }: EventOf<"write_check_recorded">): Run {
  const { write_checks = [] } = stepOf(run, step_id).attempts.at(-1) ?? {};
  return withAttempt(run, step_id, { write_checks: [...write_checks, check] });
}

/** A merge check is about the files that have landed when it is issued, which may be long after it was deferred. */
export function withMergeCheckBegun(run: Run, step_id: string | undefined): Run {
  const { merge_checks = [] } = stepOf(run, step_id).attempts.at(-1) ?? {};
  return withAttempt(run, step_id, {
    merge_checks: [...merge_checks, { landed_count: run.landed_changes.length }],
  });
}

export function withMergeResults(run: Run, { step_id, results }: EventOf<"merge_check_recorded">): Run {
  const { merge_checks = [] } = stepOf(run, step_id).attempts.at(-1) ?? {};
  return withAttempt(run, step_id, {
    merge_checks: merge_checks.map((check) =>
      check === merge_checks.at(-1) ? { ...check, results } : check,
    ),
  });
}

export function withLandedChanges(run: Run, step_id: string): Run {
  const { result, built_on = 0 } = stepOf(run, step_id).attempts.at(-1) ?? {};
  if (!result?.files?.changed.length) return run;
  return { ...run, landed_changes: [...run.landed_changes, { ...result.files, step_id, built_on }] };
}

export function withStepCommand(
  run: Run,
  { action, step_id, steps, caller, remark }: EventOf<"step_called">,
): Run {
  if (action === "escalate") return remark ? withRemark(run, step_id, remark) : run;
  return steps.reduce(
    (noted, id) =>
      action === "verify"
        ? withAttempt(noted, id, { caller })
        : withStep(noted, id, (state) => ({ ...state, is_execute_requested: true })),
    run,
  );
}
