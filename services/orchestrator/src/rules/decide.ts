import {
  type Answer,
  type Cancel,
  type Command,
  type EventOf,
  foldEntry,
  type Label,
  type Report,
  type Role,
  type Run,
  type RunEvent,
  type StepCall,
} from "@tercet/contracts";
import { onAnswer } from "./answers.ts";
import { gatherBatch } from "./batches.ts";
import { failAtLimit } from "./budget.ts";
import { judgeHeldStep, onStepCall } from "./calls.ts";
import { type Clock, whatIsDue } from "./clock.ts";
import { conclude, windDown } from "./endings.ts";
import { onHold } from "./holds.ts";
import { issueDeferred, withdraw } from "./issue.ts";
import { onLabel } from "./labels.ts";
import { seekPlan } from "./plans.ts";
import { onReport } from "./reports.ts";
import { onRetry, type RetryCall } from "./retries.ts";
import { startReadyStep, unstickStep } from "./steps.ts";
import { onCancel, onStopped, type StoppedTask } from "./stopping.ts";

export type Input =
  /** `opening` is what is known of the run before any rule is applied to it. */
  | { type: "start"; start: EventOf<"run_started">; opening?: RunEvent[] }
  | { type: "report"; role: Role; report: Report }
  | { type: "answer"; principal: string; command: Answer; sent_at: string }
  | { type: "cancel"; principal: string; command: Cancel }
  | { type: "hold"; principal: string; command: Command }
  | ({ type: "retry"; principal: string; command: Command } & RetryCall)
  | { type: "step"; principal: string; command: StepCall }
  | { type: "label"; principal: string; command: Label }
  /** The run's goal or its tick has become a dead letter, so it cannot go on. */
  | { type: "abandon"; reason: string }
  | { type: "tick"; sent_at: string }
  | { type: "stopped"; tasks: StoppedTask[] };

/**
 * The rules of a run: what an input means, and then everything that follows from the new state.
 * An input that is already recorded, or that nothing waits for, gives no events.
 */
export function decide(before: Run | undefined, input: Input, at: string): RunEvent[] {
  const decided: RunEvent[] = [];
  const clock = { now: at, tick: input.type === "tick" ? input.sent_at : undefined };
  let run = before;
  for (let events = react(run, input, clock); events.length > 0; events = run ? advance(run, clock) : []) {
    decided.push(...events);
    run = foldEntry(run, { at, events });
  }
  return decided;
}

function react(run: Run | undefined, input: Input, clock: Clock): RunEvent[] {
  if (input.type === "start") return run ? [] : [input.start, ...(input.opening ?? [])];
  if (!run || ("command" in input && run.command_ids.includes(input.command.command_id))) return [];
  switch (input.type) {
    case "report":
      return onReport(run, input.role, input.report);
    case "answer":
      return onAnswer(run, input);
    case "cancel":
      return onCancel(run, input);
    case "hold":
      return onHold(run, input);
    case "retry":
      return onRetry(run, input);
    case "step":
      return onStepCall(run, input);
    case "label":
      return onLabel(run, input);
    case "abandon":
      return run.stop || run.ending ? [] : [{ type: "stop_called", status: "failed", reason: input.reason }];
    case "tick":
      return whatIsDue(run, clock);
    case "stopped":
      return onStopped(run, input.tasks);
  }
}

// Looks only at the state, never at what just happened, so no path can leave a step behind.
function advance(run: Run, clock: Clock): RunEvent[] {
  if (run.stop || run.ending) return withdraw(run.requests, "The run was stopped.");
  for (const rule of run.failure === undefined ? WHILE_RUNNING : WHILE_FAILING) {
    const events = rule(run, clock);
    if (events.length > 0) return events;
  }
  return [];
}

type Rule = (run: Run, clock: Clock) => RunEvent[];

// In order of rank: the first rule that gives events is applied, and then all are asked again. Stuck steps
// come before any replan, which would otherwise sweep them away unhandled.
const WHILE_RUNNING: Rule[] = [
  whatIsDue,
  gatherBatch,
  conclude,
  failAtLimit,
  issueDeferred,
  judgeHeldStep,
  unstickStep,
  seekPlan,
  startReadyStep,
];
const WHILE_FAILING: Rule[] = [whatIsDue, gatherBatch, issueDeferred, judgeHeldStep, windDown];
