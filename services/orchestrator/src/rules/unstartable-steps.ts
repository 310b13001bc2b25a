import type { RunEvent } from "@tercet/contracts";
import type { Run, StepState } from "@tercet/run";

/** For a step whose pointer finds nothing that it can use. The planner mends its own plans, and a person any other. */
export function refuseToStart(run: Run, { step }: StepState, problem: string): RunEvent {
  return {
    type: run.plans.at(-1)?.source === "planner" ? "step_escalated" : "step_exhausted",
    step_id: step.id,
    reason: `Step ${step.id} cannot start: ${problem}.`,
  };
}
