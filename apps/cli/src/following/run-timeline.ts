import { runWithSignals, sleep, whenAborted } from "@tercet/base";
import { BusError, ForbiddenError } from "@tercet/bus";
import type { Client } from "@tercet/client";
import { ActivityReader, busOf, type RunUpdateWithState } from "@tercet/client/internal";
import type { LogEntry, RunActivity, RunEvent, TaskRef } from "@tercet/contracts";
import { type CallOfTask, type Run, withLiveUsage } from "@tercet/run";
import { type Batches, batchesOf, isItemOfLargeBatch } from "../terminal/batches.ts";
import type { Happening, ProgressUpdate } from "../terminal/progress-lines.ts";

export const JOURNAL_POLL_MS = 500;
/** Journals are read less often when many are open, so that a follower adds little to a busy bus. */
const POLL_MS_PER_TASK = 20;
const LONGEST_POLL_MS = 5_000;
/** The outcome of a run that has ended is worth more than its last calls. */
const TRIES_AFTER_ENDING = 3;

/**
 * Puts the tool calls in a run's journals among the events of its log. Clocks only order the calls of parallel steps: a
 * call always comes after the event that issued its task, and before the event that closed it.
 */
export class RunTimeline {
  readonly #client: Client;
  readonly #reader: ActivityReader;
  readonly #since: string;
  readonly #signal: AbortSignal;
  /** By task id. A journal can be ahead of the log, so some of these tasks are not known yet. */
  readonly #unplacedCalls = new Map<string, CallOfTask[]>();
  /** The tasks that are open at the point in the log that has been reached, with what they had cost by then. */
  readonly #openTasks = new Map<string, { task: TaskRef; costUsd: number }>();
  #loggedCostUsd = 0;
  #nextPollAtMs = 0;

  /** What happened up to `since` is left out. */
  constructor(client: Client, { since, signal }: { since: string; signal: AbortSignal }) {
    this.#client = client;
    this.#since = since;
    this.#signal = signal;
    this.#reader = new ActivityReader(busOf(client), { onCall: (call) => this.#keepCall(call) });
  }

  async advance(update: RunUpdateWithState): Promise<ProgressUpdate> {
    const batches = batchesOf(update.run);
    const activity = await this.#readJournals(update, this.#closedTasksToRead(update.entries, batches));
    const happenings = update.entries.flatMap((entry) => [
      ...this.#takeCalls(entry),
      ...entry.events.map((event) => this.#recordEvent(event, entry.at)),
    ]);
    const lastCalls = this.#takeCalls();
    for (const { task_id, usage } of activity.tasks) this.#setCost(task_id, usage.cost_usd);
    return {
      run: withLiveUsage(update.run, activity),
      activity,
      batches,
      happenings: [...happenings, ...lastCalls].filter(({ at }) => at > this.#since),
    };
  }

  #keepCall(call: CallOfTask): void {
    const calls = this.#unplacedCalls.get(call.task_id) ?? [];
    this.#unplacedCalls.set(call.task_id, calls);
    calls.push(call);
  }

  /** A task that was stopped during a call may never journal the call's result. */
  #keepUnfinishedCall(run: Run, task: TaskRef): void {
    const progress = this.#reader.lastProgressOf(run, task);
    if (progress?.state !== "calling_tool" || this.#signal.aborted) return;
    this.#keepCall({
      at: progress.since,
      call: progress.detail ?? "",
      outcome: "failed",
      detail: "no result",
      task_id: task.task_id,
      task_cost_usd: progress.usage.cost_usd,
    });
  }

  /** An item of a large batch shows only the calls that failed, and its report says whether there are any. */
  #closedTasksToRead(entries: LogEntry[], batches: Batches): TaskRef[] {
    const issued = new Map<string, TaskRef>();
    const closed: TaskRef[] = [];
    for (const { at, events } of entries) {
      for (const event of events) {
        if (event.type === "task_issued") issued.set(event.task.task_id, event.task);
        const taskId = idOfTaskClosedBy(event) ?? "";
        const task = issued.get(taskId) ?? this.#openTasks.get(taskId)?.task;
        if (task?.kind !== "execute" || at <= this.#since) continue;
        const hasFailure =
          event.type === "task_reported" && event.tools?.some(({ failures }) => failures > 0);
        if (hasFailure || !isItemOfLargeBatch(task.step_id, batches)) closed.push(task);
      }
    }
    return closed;
  }

  /** The calls of a closed task must be printed before its events, so those wait for a bus that cannot be reached. */
  async #readJournals({ state }: RunUpdateWithState, closedTasks: TaskRef[]): Promise<RunActivity> {
    const isNeeded = closedTasks.length > 0;
    const isDue = performance.now() >= this.#nextPollAtMs && this.#client.connected;
    for (let tries = 1; (isNeeded || isDue) && !this.#signal.aborted; tries++) {
      const pollMs = Math.min(state.awaited_tasks.length * POLL_MS_PER_TASK, LONGEST_POLL_MS);
      this.#nextPollAtMs = performance.now() + Math.max(pollMs, JOURNAL_POLL_MS / 2);
      try {
        await runWithSignals([this.#signal], (signal) =>
          Promise.race([this.#reader.read(state, closedTasks), whenAborted(signal)]),
        );
        for (const task of closedTasks) this.#keepUnfinishedCall(state, task);
        break;
      } catch (error) {
        if (!(error instanceof BusError)) throw error;
        if (!isNeeded || error instanceof ForbiddenError || (state.ending && tries >= TRIES_AFTER_ENDING))
          break;
        await sleep(JOURNAL_POLL_MS, this.#signal);
      }
    }
    return this.#reader.lastRead(state);
  }

  /** Takes the calls of the open tasks that came before an entry, or all of them. */
  #takeCalls(before?: LogEntry): Happening[] {
    const closing = new Set(before?.events.map(idOfTaskClosedBy));
    const taken = [...this.#openTasks].flatMap(([taskId, { task }]) => {
      const calls = this.#unplacedCalls.get(taskId) ?? [];
      const firstLater = !before || closing.has(taskId) ? -1 : calls.findIndex(({ at }) => at > before.at);
      return calls.splice(0, firstLater < 0 ? Infinity : firstLater).map((call) => ({ call, task }));
    });
    return taken
      .sort((one, other) => Date.parse(one.call.at) - Date.parse(other.call.at))
      .map(({ call, task }) => {
        this.#setCost(task.task_id, call.task_cost_usd);
        const runCostUsd = [...this.#openTasks.values()].reduce(
          (sum, { costUsd }) => sum + costUsd,
          this.#loggedCostUsd,
        );
        return { at: call.at, call, stepId: task.step_id ?? "", runCostUsd };
      });
  }

  #recordEvent(event: RunEvent, at: string): Happening {
    if (event.type === "task_issued")
      this.#openTasks.set(event.task.task_id, { task: event.task, costUsd: 0 });
    const closedId = idOfTaskClosedBy(event);
    if (closedId && "usage" in event) {
      this.#loggedCostUsd += event.usage.cost_usd;
      this.#openTasks.delete(closedId);
      this.#unplacedCalls.delete(closedId);
    }
    return { at, event };
  }

  #setCost(taskId: string, costUsd: number): void {
    const open = this.#openTasks.get(taskId);
    if (open) open.costUsd = costUsd;
  }
}

function idOfTaskClosedBy(event: RunEvent): string | undefined {
  if (event.type === "task_stopped") return event.task.task_id;
  return event.type === "task_reported" ? event.task_id : undefined;
}
