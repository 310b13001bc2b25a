import { sha256 } from "@tercet/base";
import type { Attempt, TaskRef } from "@tercet/contracts";
import { attemptIdOfTask, blueprintNameOf, isInherited, type Run, type StepState } from "@tercet/run";
import { contentAttributes, type FinishedSpan, formatTraceparent } from "@tercet/runtime";

// Any orchestrator may close a span that another opened, so ids follow from the run's own span.
const spanIdOf = (run: Run, key: string) => sha256(`${run.trace.span_id} ${key}`).slice(0, 16);
const stepKey = ({ step, revision }: StepState) => `${step.id}:r${revision}`;

/** Work on a step hangs under its attempt. Planning and the final review hang under the run. */
export function traceparentFor(run: Run, task: TaskRef): string {
  const span_id = task.step_id === undefined ? run.trace.span_id : spanIdOf(run, attemptIdOfTask(task));
  return formatTraceparent({ ...run.trace, span_id });
}

/** The run, step and attempt spans that one decision closed. */
export function spansClosed(before: Run | undefined, after: Run): FinishedSpan[] {
  const earlier = new Set([...(before?.steps ?? []), ...(before?.replaced_steps ?? [])]);
  const changed = [...after.steps, ...after.replaced_steps].filter((state) => !earlier.has(state));
  const earlierByKey = new Map(before?.steps.map((state) => [stepKey(state), state]));
  const spans = changed.flatMap((state) => {
    const was = earlierByKey.get(stepKey(state));
    // The attempts that a retry inherits are in the old run's trace.
    const attempts = state.attempts.filter(
      (attempt, index) => !isInherited(attempt) && !was?.attempts[index]?.ended_at,
    );
    return [
      ...attempts.flatMap((attempt) => attemptSpan(after, state, attempt)),
      ...(was?.ended_at ? [] : stepSpan(after, state)),
    ];
  });
  return before?.ending ? spans : [...spans, ...runSpan(after)];
}

function runSpan({ run_id, goal, trace, started_at, ending, plans }: Run): FinishedSpan[] {
  if (!ending) return [];
  const blueprint = blueprintNameOf(goal);
  const attributes = {
    "gen_ai.operation.name": "invoke_workflow",
    "gen_ai.conversation.id": run_id,
    "tercet.run.id": run_id,
    "tercet.run.status": ending.status,
    "tercet.run.plans": plans.length,
    ...contentAttributes(() => ({ "tercet.run.goal": goal.goal, "tercet.run.reason": ending.reason })),
  };
  const failure = ending.status === "succeeded" ? undefined : ending.status;
  return [
    { ...trace, name: `invoke_workflow ${blueprint}`, started_at, ended_at: ending.at, attributes, failure },
  ];
}

function stepSpan(run: Run, state: StepState): FinishedSpan[] {
  const { step, revision, progress, attempts, waited, ended_at } = state;
  const started_at = waited?.since ?? attempts.find((attempt) => !isInherited(attempt))?.started_at;
  if (!started_at || !ended_at) return [];
  return [
    {
      ...run.trace,
      span_id: spanIdOf(run, stepKey(state)),
      parent_span_id: run.trace.span_id,
      name: `step ${step.id}`,
      started_at,
      ended_at,
      attributes: {
        "tercet.step.id": step.id,
        "tercet.step.status": progress.status,
        "tercet.plan.revision": revision,
        "tercet.wait.signal": step.wait?.signal,
        "tercet.wait.until": waited?.until,
      },
      failure: progress.status === "accepted" ? undefined : progress.status,
    },
  ];
}

function attemptSpan(run: Run, state: StepState, attempt: Attempt): FinishedSpan[] {
  const { id, number, started_at, ended_at, result, verdict, write_checks } = attempt;
  if (!ended_at) return [];
  return [
    {
      ...run.trace,
      span_id: spanIdOf(run, id),
      parent_span_id: spanIdOf(run, stepKey(state)),
      name: `attempt ${number}`,
      started_at,
      ended_at,
      attributes: {
        "tercet.halt.pattern": result?.halt?.pattern,
        "tercet.halt.reason": result?.halt?.reason,
        "tercet.write_checks.rejected": write_checks?.filter((check) => check.verdict !== "accept").length,
        "tercet.verdict": verdict?.verdict,
        "tercet.verdict.judged_by": verdict?.judged_by,
        ...contentAttributes(() => ({ "tercet.verdict.reason": verdict?.reason })),
      },
      failure: verdict?.verdict === "accept" ? undefined : verdict?.verdict,
    },
  ];
}
