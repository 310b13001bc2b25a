import type {
  Answer,
  Cancel,
  Command,
  EventOf,
  LabelCommand,
  Report,
  Retry,
  Role,
  RunEvent,
  StepCommand,
} from "@tercet/contracts";
import { foldEntry, isAwaitingSetup, type Run } from "@tercet/run";
import { finishBatch } from "./batches.ts";
import { failAtLimit } from "./budget.ts";
import { onAnswer } from "./commands/answers.ts";
import { onLabel } from "./commands/labels.ts";
import { onHold } from "./commands/restored-runs.ts";
import { type NextRunTarget, onMessageAfterEnding, onRetry } from "./commands/retries.ts";
import { issueCritiqueOfUnverifiedResult, onStepCommand } from "./commands/stepped-runs.ts";
import { onCancel, onStopped, type StoppedTask } from "./commands/stopping.ts";
import { dropWriteCheckAfterHarm } from "./critic-referrals.ts";
import { applyDueTimes, type DecisionTime } from "./due-times.ts";
import { finishCompletedRun, finishFailingRun } from "./endings.ts";
import {
  onMessage,
  readWithoutPlanner,
  resumeInterruptedStep,
  type TellInput,
  withdrawOvertakenRequests,
} from "./messages.ts";
import { continuePlanning, requestPlanIfNeeded } from "./plans.ts";
import { onReport } from "./reports.ts";
import { requestSetupIfNeeded } from "./setup.ts";
import { resolveBlockedStep, startReadyStep } from "./steps.ts";
import { issueDeferred, withdrawRequests } from "./tasks-and-requests.ts";
import { type Terms, underTerms, updateQueueReason, withTermsRecorded } from "./terms.ts";
import { endWait, onSignal, type SignalInput, startReadyWait } from "./waits.ts";

export type Input =
  /** `initialEvents` has the events that are logged together with `run_started`, such as the work that a retry inherits. */
  | { type: "start"; start: EventOf<"run_started">; initialEvents?: RunEvent[] }
  | { type: "report"; role: Role; report: Report }
  | { type: "answer"; principal: string; command: Answer; sent_at: string }
  /** `next` is given if the run was seen to have ended. */
  | ({ type: "tell"; next?: NextRunTarget } & TellInput)
  | ({ type: "signal" } & SignalInput)
  | { type: "cancel"; principal: string; command: Cancel }
  | { type: "hold"; principal: string; command: Command }
  | ({ type: "retry"; principal: string; command: Retry } & NextRunTarget)
  | { type: "step"; principal: string; command: StepCommand }
  | { type: "label"; principal: string; command: LabelCommand }
  /** The command's sender has no access to the run. */
  | { type: "refuse"; principal: string; command: Command; reason: string }
  /** The run's goal or its tick has become a dead letter, so it cannot go on. */
  | { type: "abandon"; reason: string }
  | { type: "tick"; sent_at: string }
  /** A queued run's turn has come. */
  | { type: "admit" }
  | { type: "stopped"; tasks: StoppedTask[] };

/**
 * The rules of a run: what an input means, and then everything that follows from the new state.
 * An input that is already recorded, or that nothing waits for, gives no events.
 */
export function decide(before: Run | undefined, input: Input, at: string, terms: Terms = {}): RunEvent[] {
  if (input.type === "admit" && terms.queued) return updateQueueReason(before, terms.queued);

  const decided: RunEvent[] = [];
  const clock = { now: at, tick: input.type === "tick" ? input.sent_at : undefined };
  let run = underTerms(before, terms);
  for (
    let events = eventsForInput(run, input, clock);
    events.length > 0;
    events = run ? eventsFromState(run, clock) : []
  ) {
    decided.push(...events);
    run = underTerms(foldEntry(run, { at, events }), terms);
  }
  return withTermsRecorded(decided, terms);
}

function eventsForInput(run: Run | undefined, input: Input, clock: DecisionTime): RunEvent[] {
  if (input.type === "start") return run ? [] : [input.start, ...(input.initialEvents ?? [])];
  if (!run || ("command" in input && run.command_ids.includes(input.command.command_id))) return [];
  switch (input.type) {
    case "report":
      return onReport(run, input.role, input.report);
    case "answer":
      return onAnswer(run, input);
    case "tell":
      if (run.ending && input.next) return onMessageAfterEnding(run, { ...input, ...input.next });
      // If the run is being stopped, or has only just ended, the shell gives the message again with `next`.
      return run.pending_stop || run.ending ? [] : onMessage(run, input);
    case "signal":
      return onSignal(run, input);
    case "cancel":
      return onCancel(run, input);
    case "hold":
      return onHold(run, input);
    case "retry":
      return onRetry(run, input);
    case "step":
      return onStepCommand(run, input);
    case "label":
      return onLabel(run, input);
    case "refuse": {
      const { principal, command, reason } = input;
      return [{ type: "command_refused", command_id: command.command_id, principal, reason }];
    }
    case "abandon":
      return run.pending_stop || run.ending
        ? []
        : [{ type: "stop_called", status: "failed", reason: input.reason }];
    case "tick":
      return run.pending_stop || run.ending ? [] : firstEventsOf([applyDueTimes, endWait], run, clock);
    case "admit":
      return run.queued && !run.pending_stop ? [{ type: "run_admitted" }] : [];
    case "stopped":
      return onStopped(run, input.tasks);
  }
}

// Looks only at the state, never at what just happened, so no path can leave a step behind.
function eventsFromState(run: Run, clock: DecisionTime): RunEvent[] {
  if (run.pending_stop || run.ending) return withdrawRequests(run.requests, "The run was stopped.");
  return firstEventsOf(rulesFor(run), run, clock);
}

function firstEventsOf(rules: Rule[], run: Run, clock: DecisionTime): RunEvent[] {
  for (const rule of rules) {
    const events = rule(run, clock);
    if (events.length > 0) return events;
  }
  return [];
}

type Rule = (run: Run, clock: DecisionTime) => RunEvent[];

function rulesFor(run: Run): Rule[] {
  if (run.pending_failure !== undefined) return WHILE_FAILING;
  return isAwaitingSetup(run) ? BEFORE_SETUP : WHILE_RUNNING;
}

const BEFORE_SETUP: Rule[] = [applyDueTimes, issueDeferred, requestSetupIfNeeded];

// The order matters. The first rule that gives events is applied, and then all are asked again from the top. Blocked
// steps come before planning, because a new plan would replace them before they were dealt with.
const WHILE_RUNNING: Rule[] = [
  applyDueTimes,
  finishBatch,
  continuePlanning,
  endWait,
  finishCompletedRun,
  failAtLimit,
  dropWriteCheckAfterHarm,
  issueDeferred,
  issueCritiqueOfUnverifiedResult,
  resumeInterruptedStep,
  resolveBlockedStep,
  withdrawOvertakenRequests,
  readWithoutPlanner,
  requestPlanIfNeeded,
  startReadyWait,
  startReadyStep,
];
const WHILE_FAILING: Rule[] = [
  applyDueTimes,
  finishBatch,
  issueDeferred,
  issueCritiqueOfUnverifiedResult,
  finishFailingRun,
];
