import type { EventOf, Message, Retry, RunEvent } from "@tercet/contracts";
import {
  findRetryObstacle,
  isAcceptedOrSkipped,
  type Run,
  runViewOf,
  type StepProgress,
  type StepState,
  specOf,
} from "@tercet/run";
import { findMessageLimitProblem, type TellInput } from "../messages.ts";
import { replanEvent } from "../plans.ts";

// A retry and a message to an ended run both start a new run, which takes over the old run's work.

export interface NextRunTarget {
  /** The id that the new run is to have. */
  run_id: string;
  /** Why this orchestrator could not start it. */
  problem?: string;
}

export function onRetry(
  run: Run,
  {
    principal,
    command: { command_id, text },
    run_id,
    problem,
  }: NextRunTarget & { principal: string; command: Retry },
): RunEvent[] {
  const reason =
    findRefusedGoalProblem(run) ??
    findRetryObstacle(runViewOf(run)) ??
    (text && findMessageLimitProblem(run)) ??
    problem;
  return [
    reason
      ? { type: "command_refused", command_id, principal, reason }
      : { type: "run_retried", command_id, principal, run_id, text },
  ];
}

/** Only the first message starts a run. A later one gives no events here, and goes on to that run. */
export function onMessageAfterEnding(
  run: Run,
  { principal, command: { command_id, text }, run_id, problem }: NextRunTarget & TellInput,
): RunEvent[] {
  if (run.next_run) return [];
  const reason = findRefusedGoalProblem(run) ?? findMessageLimitProblem(run) ?? problem;
  return [
    reason
      ? { type: "command_refused", command_id, principal, reason }
      : { type: "run_continued", command_id, principal, run_id, text },
  ];
}

function findRefusedGoalProblem({ run_id, refused, schedule }: Run): string | undefined {
  if (!refused) return undefined;
  return schedule
    ? `Run ${run_id} never got its files. Start another with: tercet schedules fire ${schedule.name}`
    : `The goal of run ${run_id} was refused or set aside. Mend it and submit it again, or send it as it was with: tercet dead resend`;
}

type InheritedStep = EventOf<"work_inherited">["steps"][number];

/** How a new run takes over an old one's plan, its steps as they stand, its writes, and what people said. */
export function inheritanceEventsFrom(old: Run, message?: Message): RunEvent[] {
  const latest = old.plans.at(-1);
  const because = old.plans.flatMap((adopted) => adopted.because);
  const interrupted = new Set(old.steps.filter((state) => startsOver(state) && state.attempts.length > 0));
  const hasAnswered = old.ending?.status === "succeeded" || old.ending?.status === "partial";
  const { cancel_message: cancellation } = old;
  const inherited: RunEvent = {
    type: "work_inherited",
    retry_of: old.run_id,
    previous_span: old.ending && { ...old.trace, ended_at: old.ending.at },
    adopted: latest && { plan: { ...latest.plan, spec: specOf(old) }, source: latest.source, because },
    steps: old.steps.map((state) => ({
      ...asInheritedStep(state, old.run_id),
      ...(startsOver(state) && { revision: 1, attempts: [] }),
      ...(interrupted.has(state) && { keeps_own_changes: true }),
      ...(hasAnswered && { is_of_earlier_answer: true }),
    })),
    replaced: [...old.replaced_steps, ...interrupted].map((state) => asInheritedStep(state, old.run_id)),
    clarifications: old.clarifications,
    denials: old.denials,
    landed: old.landed_changes,
    reported_harm: old.reported_harm,
    may_have_lost_writes: old.may_have_lost_writes,
    is_follow_up: old.next_run?.link === "message" || undefined,
    first_run_id: old.first_run_id,
    answers: [...old.earlier_answers, ...old.answers],
    messages: [
      ...old.messages,
      ...(cancellation
        ? [
            {
              ...cancellation,
              text: `I cancelled the work, which has since been taken up again. My reason was: ${cancellation.text}`,
            },
          ]
        : []),
      ...(message?.is_read ? [message] : []),
    ],
    signals: old.kept_signals,
  };
  // An escalated step calls for its replan by itself, and so does an unread message.
  const ofWholeRun = old.escalations.filter(
    ({ step_id, is_message }) => step_id === undefined && !is_message,
  );
  return [
    inherited,
    ...ofWholeRun.map(({ reason }) => replanEvent(undefined, reason)),
    ...(message && !message.is_read ? [receiptOf(message)] : []),
  ];
}

function receiptOf({ id, principal, text, sent_at }: Message): RunEvent {
  return { type: "message_received", command_id: id, principal, text, sent_at };
}

/** A step that escalated should not succeed as it is written, so it is not simply tried again. */
function startsOver(state: StepState): boolean {
  return !isAcceptedOrSkipped(state) && state.progress.status !== "escalated";
}

function asInheritedStep(
  {
    step,
    batch,
    item_ids,
    attempts,
    guidance,
    progress,
    keeps_own_changes,
    is_of_earlier_answer,
    signalled_by,
  }: StepState,
  run_id: string,
): InheritedStep {
  return {
    step,
    batch,
    item_ids,
    guidance,
    keeps_own_changes,
    is_of_earlier_answer,
    signalled_by,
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
