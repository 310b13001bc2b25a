import { isDateTime, quote, timeAfter } from "@tercet/base";
import type { RunEvent, Signal, Wait } from "@tercet/contracts";
import {
  findSignalDataProblem,
  mayEndWaits,
  needsPlan,
  type Run,
  type StepState,
  sleepingSteps,
  unfinishedDependencies,
} from "@tercet/run";
import { readPointer } from "../tasks/pointer-values.ts";
import type { DecisionTime } from "./due-times.ts";
import { refuseToStart } from "./unstartable-steps.ts";

// A `wait` step has no attempt and no task. It is only state in the log, with a due time.

const MAX_KEPT_SIGNALS = 100;

export interface SignalInput {
  principal: string;
  command: Signal;
  /** When the bus stored it. A signal that was in time stays so while it is queued. */
  sent_at: string;
}

export function onSignal(run: Run, { principal, command, sent_at }: SignalInput): RunEvent[] {
  // The run that retries or continues this one takes the signal.
  if (run.next_run) return [];
  const { command_id, name, data = {} } = command;
  const reason = findSignalProblem(run, command) ?? findSignalDataProblem(command);
  return [
    reason
      ? { type: "command_refused", command_id, principal, reason }
      : { type: "signal_received", command_id, principal, name, data, sent_at },
  ];
}

function findSignalProblem(run: Run, { name }: Signal): string | undefined {
  const ending = run.ending ?? run.pending_stop;
  if (ending)
    return `Run ${run.run_id} has ended, so nothing waits for a signal: its status is ${ending.status}.`;
  const isAwaited =
    sleepingSteps(run).some(({ step }) => step.wait?.signal === name) &&
    !run.kept_signals.some((kept) => kept.name === name);
  return run.kept_signals.length >= MAX_KEPT_SIGNALS && !isAwaited
    ? `Run ${run.run_id} already keeps ${MAX_KEPT_SIGNALS} signals that no step has waited for, which is the limit.`
    : undefined;
}

/** A wait needs no slot and no budget, so it begins as soon as the steps before it are done. */
export function startReadyWait(run: Run, { now }: DecisionTime): RunEvent[] {
  if (needsPlan(run)) return [];
  for (const state of run.steps) {
    const { step, progress } = state;
    if (step.wait && progress.status === "pending" && unfinishedDependencies(run, state).length === 0)
      return [startWait(run, state, { wait: step.wait, now })];
  }
  return [];
}

function startWait(run: Run, state: StepState, { wait, now }: { wait: Wait; now: string }): RunEvent {
  const started = (until?: string): RunEvent => ({
    type: "wait_started",
    step_id: state.step.id,
    signal: wait.signal,
    until,
  });
  const { for: duration = wait.timeout, until } = wait;
  if (!until) return started(duration && timeAfter(now, duration));
  if (typeof until === "string") return started(timestampOf(until));
  const found = readPointer(run, state, until.$from);
  if (typeof found === "string" && isDateTime(found)) return started(timestampOf(found));
  const problem =
    found === undefined
      ? "finds nothing"
      : `finds ${quote(found)}, which is not a moment with its zone, such as 2030-01-31T17:00:00Z`;
  return refuseToStart(run, state, `wait.until ${until.$from} ${problem}`);
}

const STORABLE_TIMES_MS = { first: 0, last: Date.parse("9999-12-31T23:59:59.999Z") };

/** A zone can move a moment out of the years that a timestamp can hold. */
function timestampOf(moment: string): string {
  const { first, last } = STORABLE_TIMES_MS;
  return new Date(Math.min(Math.max(Date.parse(moment), first), last)).toISOString();
}

/**
 * Ends the first wait whose signal or time has come. Time runs out only on a tick, because only the tick's handler has
 * checked that no earlier signal is still queued.
 */
export function endWait(run: Run, { tick }: DecisionTime): RunEvent[] {
  if (!mayEndWaits(run)) return [];
  for (const { step, waited } of sleepingSteps(run)) {
    const [step_id, name, until] = [step.id, step.wait?.signal, waited?.until];
    const signal = run.kept_signals.find((kept) => kept.name === name && (!until || kept.sent_at <= until));
    const hasRunOut = until && tick && until <= tick;
    if (!signal && !hasRunOut) continue;
    const output = signal ? signal.data : { timed_out: true };
    return [
      { type: "wait_ended", step_id, signal_id: signal?.id },
      { type: "step_accepted", step_id, output, accepted_by: "checks" },
    ];
  }
  return [];
}
