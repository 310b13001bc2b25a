import type { Command, EventOf, RunEvent } from "@tercet/contracts";
import {
  findRetryObstacle,
  isAcceptedOrSkipped,
  type Run,
  runViewOf,
  type StepProgress,
  type StepState,
  specOf,
} from "@tercet/run";
import { replanEvent } from "../plans.ts";

export interface RetryTarget {
  /** The id that the new run is to have. */
  run_id: string;
  /** Why this orchestrator could not start it. */
  problem?: string;
}

export function onRetry(
  run: Run,
  { principal, command, run_id, problem }: RetryTarget & { principal: string; command: Command },
): RunEvent[] {
  const { command_id } = command;
  const refusal = run.schedule
    ? `Run ${run.run_id} never got its files. Start another with: tercet schedules fire ${run.schedule.name}`
    : `The goal of run ${run.run_id} was refused or set aside. Mend it and submit it again, or send it as it was with: tercet dead resend`;
  const reason = run.refused ? refusal : (findRetryObstacle(runViewOf(run)) ?? problem);
  return [
    reason
      ? { type: "command_refused", command_id, principal, reason }
      : { type: "run_retried", command_id, principal, run_id },
  ];
}

type InheritedStep = EventOf<"work_inherited">["steps"][number];

/** How a new run takes over an old one's plan, its steps as they stand, its writes, and what people said. */
export function inheritanceEventsFrom(old: Run): RunEvent[] {
  const latest = old.plans.at(-1);
  const because = old.plans.flatMap((adopted) => adopted.because);
  const interrupted = old.steps.filter((state) => startsOver(state) && state.attempts.length > 0);
  const inherited: RunEvent = {
    type: "work_inherited",
    retry_of: old.run_id,
    adopted: latest && { plan: { ...latest.plan, spec: specOf(old) }, source: latest.source, because },
    steps: old.steps.map((state) => ({
      ...asInheritedStep(state, old.run_id),
      ...(startsOver(state) && { revision: 1, attempts: [] }),
    })),
    replaced: [...old.replaced_steps, ...interrupted].map((state) => asInheritedStep(state, old.run_id)),
    clarifications: old.clarifications,
    denials: old.denials,
    landed: old.landed_changes,
    reported_harm: old.reported_harm,
    may_have_lost_writes: old.may_have_lost_writes,
  };
  // An escalated step calls for its replan by itself.
  const ofWholeRun = old.escalations.filter(({ step_id }) => step_id === undefined);
  return [inherited, ...ofWholeRun.map(({ reason }) => replanEvent(undefined, reason))];
}

/** A step that escalated should not succeed as it is written, so it is not simply tried again. */
function startsOver(state: StepState): boolean {
  return !isAcceptedOrSkipped(state) && state.progress.status !== "escalated";
}

function asInheritedStep(
  { step, batch, item_ids, attempts, guidance, progress }: StepState,
  run_id: string,
): InheritedStep {
  return {
    step,
    batch,
    item_ids,
    guidance,
    revision: 0,
    attempts: attempts.map((attempt) => ({
      ...attempt,
      writes: attempt.writes.map((write) => ({ run_id, ...write })),
    })),
    progress: inheritedProgressOf(progress),
  };
}

function inheritedProgressOf(progress: StepProgress): InheritedStep["progress"] {
  switch (progress.status) {
    case "accepted":
      return progress;
    case "skipped":
    case "escalated":
      return { status: progress.status, reason: progress.reason };
    default:
      return { status: progress.status === "expanded" ? "expanded" : "pending" };
  }
}
