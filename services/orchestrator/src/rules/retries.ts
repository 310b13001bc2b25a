import {
  type Command,
  type EventOf,
  findRetryObstacle,
  isSettled,
  type Run,
  type RunEvent,
  type StepState,
  specOf,
  viewOf,
} from "@tercet/contracts";

export interface RetryCall {
  /** The id that the new run is to have. */
  run_id: string;
  /** Why this orchestrator could not start it. */
  problem?: string;
}

export function onRetry(
  run: Run,
  { principal, command, run_id, problem }: RetryCall & { principal: string; command: Command },
): RunEvent[] {
  const { command_id } = command;
  const reason = run.refused
    ? `The goal of run ${run.run_id} was refused. Mend it, and submit it again.`
    : (findRetryObstacle(viewOf(run)) ?? problem);
  return [
    reason
      ? { type: "command_refused", command_id, principal, reason }
      : { type: "run_retried", command_id, principal, run_id },
  ];
}

/** How a new run takes over an old one's plan, finished steps and writes. */
export function inheritanceFrom(old: Run): RunEvent[] {
  const tried = [...old.replaced, ...old.steps].filter(
    (state) => isSettled(state) || state.attempts.length > 0,
  );
  const inherited: RunEvent = {
    type: "work_inherited",
    retry_of: old.run_id,
    steps: tried.map((state) => handedDown(state, old.run_id)),
    clarifications: old.clarifications,
    revised_because: old.plans.flatMap(({ because }) => because),
  };
  const latest = old.plans.at(-1);
  if (!latest) return [inherited];
  return [
    inherited,
    { type: "plan_adopted", revision: 1, plan: { ...latest.plan, spec: specOf(old) }, source: latest.source },
    // A step that should not succeed as it is written is not tried again.
    ...old.escalations.map(
      ({ step_id, reason }): RunEvent => ({ type: "replan_called", step_id, reason, by_person: true }),
    ),
  ];
}

function handedDown(
  { step, batch, item_ids, attempts, progress }: StepState,
  run_id: string,
): EventOf<"work_inherited">["steps"][number] {
  return {
    step,
    batch,
    item_ids,
    attempts: attempts.map((attempt) => ({
      ...attempt,
      writes: attempt.writes.map((write) => ({ run_id, ...write })),
    })),
    progress:
      progress.status === "accepted" || progress.status === "skipped" ? progress : { status: "pending" },
  };
}
