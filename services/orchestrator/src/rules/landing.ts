import { excerpt } from "@tercet/base";
import type { Judge, RunEvent } from "@tercet/contracts";
import { findConflictingPaths, type Run, type StepState } from "@tercet/run";

const PATHS_EXCERPT = 500;

/** Accepts a step's last attempt, unless work that landed meanwhile has changed the same files. */
export function acceptStep(run: Run, { step, attempts }: StepState, accepted_by: Judge): RunEvent {
  const attempt = attempts.at(-1);
  const conflicts = attempt ? findConflictingPaths(run, attempt) : [];
  if (conflicts.length === 0)
    return { type: "step_accepted", step_id: step.id, output: attempt?.result?.output ?? null, accepted_by };
  const reason = `Other work changed ${excerpt(conflicts.join(", "), PATHS_EXCERPT)} first, so the step is done again on top of it.`;
  return { type: "step_overtaken", step_id: step.id, reason };
}
