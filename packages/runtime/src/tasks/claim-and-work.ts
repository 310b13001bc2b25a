import { forwardAbort, messageOf } from "@tercet/base";
import {
  BusError,
  Journal,
  type JournalWriter,
  NewerFormatError,
  type QueuedMessage,
  RetryLaterError,
  RunStoppedError,
  type Stops,
  storeDeadLetter,
  TaskTakenOverError,
  turnOfTask,
} from "@tercet/bus";
import type { JournalEntry, Report, Task, TaskOutcome } from "@tercet/contracts";
import { changesSoFarIn, entriesOfTask, tallyCalls, usageIn, writesIn } from "@tercet/run";
import type { ServiceContext } from "../lifecycle/service.ts";
import { inTaskSpan, recordWait, type TaskEnding } from "../telemetry/task-spans.ts";
import { AllowanceSpentError, BudgetMeter } from "./budget-meter.ts";
import {
  CRASHES_BEFORE_DEAD_LETTER,
  CRASHES_BEFORE_QUARANTINE,
  countClaimsWithoutProgress,
  isProgress,
  type Quarantine,
} from "./quarantine.ts";
import { type Assignment, type TaskContext, UnusableAnswerError } from "./role.ts";

type ClaimedContext = Omit<TaskContext, "probeStops" | "recallStops">;

/** Whoever watches a run sees that a worker has its task after this long at most. */
const CLAIM_STORED_WITHIN_MS = 1_000;

/** A task that was finished before gives the report that it gave then. */
export async function claimAndWork<T extends Task>(
  assignment: Assignment<T>,
  service: ServiceContext,
  quarantine: Quarantine,
) {
  const { role, task, message, slot } = assignment;
  const { run_id, task_id, attempt_id } = task;
  const { bus, worker, signal, giveUpSignal } = service;
  let leaveQuarantine: (() => void) | undefined;
  let claimTimer: NodeJS.Timeout | undefined;
  const journal = new Journal(
    bus,
    { run_id, role, attempt_id },
    {
      giveUpSignal,
      onAppend(entries) {
        for (const entry of entries) service.metrics.recordJournalEntry(entry);
        if (entries.some(isProgress)) leaveQuarantine?.();
      },
    },
  );
  const taskJournal = journal.filtered((entries) => entriesOfTask(entries, task_id));

  try {
    const claim = { task_id, task_sequence: message.sequence, delivery: message.deliveries, worker };
    const claimOutcome = await journal.claim(
      { type: "claim", ...claim, at: bus.clock.timestamp() },
      async () => {
        if (wasDeliveredToAnotherWorker(message, taskJournal)) throw new TaskTakenOverError();
        if (countClaimsWithoutProgress(taskJournal.entries) >= CRASHES_BEFORE_QUARANTINE) {
          // The task that is in quarantine may need this slot.
          slot.release();
          leaveQuarantine ??= await quarantine.enter(signal);
        }
        signal.throwIfAborted();
      },
    );
    if (claimOutcome !== "claimed") return journal.reportOf(task_id);
    claimTimer = setTimeout(() => journal.storeStagedClaim(), CLAIM_STORED_WITHIN_MS);
    if (taskJournal.entries.length === 1) {
      const waitedMs = bus.clock.now() - message.stored_at_ms;
      service.metrics.recordQueueWait(waitedMs);
      recordWait("worker", waitedMs, { "messaging.message.id": task_id });
    }

    const conversationJournal =
      assignment.afterFault === "carry_on" ? journal : journal.filtered(sinceLastFault);
    const meter = new BudgetMeter(
      task.bounds,
      { attempt: conversationJournal, task: taskJournal },
      bus.clock,
    );
    const context = { ...service, journal: conversationJournal, meter, slot, price: task.price };
    const hasCrashedTooOften = countClaimsWithoutProgress(taskJournal.entries) > CRASHES_BEFORE_DEAD_LETTER;
    const destination = `${bus.namespace}.${message.subject}`;
    const readCostUsd = () => usageIn(taskJournal.entries).cost_usd;
    const outcome = await inTaskSpan({ task, destination, readCostUsd }, async () =>
      hasCrashedTooOften
        ? { outcome: await deadLetterTask(assignment, context) }
        : performTask(assignment, context),
    );
    const writes = writesIn(journal.entries, attempt_id);
    const tallies = tallyCalls(taskJournal.entries);
    const tools = tallies.length > 0 ? tallies : undefined;
    const checkpoint = outcome.type === "result" ? undefined : changesSoFarIn(journal.entries);
    const report: Report = {
      task_id,
      run_id,
      outcome,
      usage: usageIn(taskJournal.entries),
      writes,
      checkpoint,
      tools,
    };
    await journal.append({ type: "report", report });
    return report;
  } finally {
    clearTimeout(claimTimer);
    leaveQuarantine?.();
  }
}

async function performTask<T extends Task>(
  assignment: Assignment<T>,
  context: ClaimedContext,
): Promise<TaskEnding> {
  const { task, perform } = assignment;
  try {
    return { outcome: await runUnlessStopped(assignment, context, (watched) => perform(task, watched)) };
  } catch (error) {
    if (error instanceof TaskTakenOverError) throw error;
    if (error instanceof AllowanceSpentError) return { outcome: { type: "paused" } };
    // These say nothing about the task, which another delivery will carry on.
    const isTemporary = [BusError, NewerFormatError, RetryLaterError].some((kind) => error instanceof kind);
    if (isTemporary || context.signal.aborted) {
      await context.journal.append({ type: "handed_back" });
      throw error;
    }
    const by_model = error instanceof UnusableAnswerError;
    return { outcome: { type: "fault", reason: messageOf(error), by_model }, error };
  }
}

function sinceLastFault(entries: readonly JournalEntry[]): readonly JournalEntry[] {
  const last = entries.findLastIndex(
    (entry) => entry.type === "report" && entry.report.outcome.type !== "paused",
  );
  return entries.slice(last + 1);
}

async function runUnlessStopped<T>(
  { task: { run_id: runId }, message }: Pick<Assignment<Task>, "task" | "message">,
  context: ClaimedContext,
  act: (context: TaskContext) => Promise<T>,
): Promise<T> {
  const { stops } = context;
  const { runStartedAt = "" } = turnOfTask(message);
  const [signal, giveUpSignal] = [new AbortController(), new AbortController()];
  const abort = () => {
    for (const controller of [signal, giveUpSignal]) controller.abort(new RunStoppedError());
  };
  const undo = [
    forwardAbort(context.signal, signal),
    forwardAbort(context.giveUpSignal, giveUpSignal),
    stops.watch(runId, abort),
  ];
  const heed = (found: Stops): Stops => {
    // An older marker is that of an earlier run with the same id.
    const isStopped = found.isStopped || (found.erasedAt !== undefined && found.erasedAt >= runStartedAt);
    if (isStopped) abort();
    return { ...found, isStopped };
  };
  // A worker that was frozen has yet to hear what happened meanwhile.
  const heardSince = message.mayHaveLostLease() ? undefined : runStartedAt;
  const watched: TaskContext = {
    ...context,
    signal: signal.signal,
    giveUpSignal: giveUpSignal.signal,
    probeStops: () => stops.probe(runId).then(heed),
    recallStops: () => stops.recall(runId, heardSince).then(heed),
  };
  try {
    if ((await watched.recallStops()).isStopped) throw new RunStoppedError();
    return await act(watched);
  } finally {
    for (const release of undo) release();
  }
}

async function deadLetterTask<T extends Task>(
  { role, message }: Assignment<T>,
  { bus, log }: ClaimedContext,
): Promise<TaskOutcome> {
  const reason = `${CRASHES_BEFORE_DEAD_LETTER} workers in a row died or hung on this task, so it is now a dead letter.`;
  log.warn(reason);
  await storeDeadLetter(bus, message, { service: role, reason });
  return { type: "fault", reason };
}

/**
 * A worker that was frozen wakes with deliveries in its buffer. It must not take those tasks back from a live worker.
 */
function wasDeliveredToAnotherWorker(message: QueuedMessage, { entries }: JournalWriter): boolean {
  const latest = entries.findLast((entry) => entry.type === "claim");
  return (
    latest?.task_sequence === message.sequence &&
    latest.delivery > message.deliveries &&
    message.mayHaveLostLease()
  );
}
