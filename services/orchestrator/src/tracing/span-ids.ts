import { sha256 } from "@tercet/base";
import type { TaskRef } from "@tercet/contracts";
import { isInherited, type Run, type StepState, stepOf } from "@tercet/run";
import { formatTraceparent } from "@tercet/runtime";

/** Any orchestrator may close a span that another opened, so ids follow from the run's own span. */
export const spanIdOf = ({ trace }: Run, key: string) => sha256(`${trace.span_id} ${key}`).slice(0, 16);

export const stepSpanIdOf = (run: Run, { step, revision }: StepState) =>
  spanIdOf(run, `${step.id}:r${revision}`);

/** A step that has not begun in this run has no span. The attempts that a retry inherits are in the old run's trace. */
export const stepStartOf = ({ waited, attempts }: StepState) =>
  waited?.since ?? attempts.find((attempt) => !isInherited(attempt))?.started_at;

/** What is about a step hangs under that step's span if it has one, and everything else under the run's. */
export function parentIdFor(run: Run, stepId: string | undefined): string {
  const state = stepId === undefined ? undefined : run.steps.find(({ step }) => step.id === stepId);
  return state && stepStartOf(state) ? stepSpanIdOf(run, state) : run.trace.span_id;
}

export function traceparentFor(run: Run, { step_id }: TaskRef): string {
  const span_id = step_id === undefined ? run.trace.span_id : stepSpanIdOf(run, stepOf(run, step_id));
  return formatTraceparent({ ...run.trace, span_id });
}
