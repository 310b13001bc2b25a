import { countWithNoun } from "@tercet/base";
import type { TaskActivity } from "@tercet/contracts";
import { describeActivity, describeTask } from "@tercet/run";
import { type Batches, describeBatchProgress, isItemOfLargeBatch } from "./batches.ts";

/** A wait gets a line when it reaches each of these lengths, and then at every multiple of the last. */
const WAIT_MARKS_MS = [10, 30, 60, 120, 240, 600].map((seconds) => seconds * 1_000);
/** A call's own line comes only with its result, so a slow call is named sooner. */
const SLOW_CALL_MS = 2_000;
const SHORTEST_INTERVAL_MS = 5_000;
const LONGEST_BATCH_INTERVAL_MS = 60_000;
const MOST_TASKS_NAMED = 3;

type Line = [label: string, text: string];

/** The greatest mark that a wait has reached, or 0. */
function markReachedBy(waitedMs: number): number {
  const last = WAIT_MARKS_MS.at(-1) ?? Infinity;
  return waitedMs >= last
    ? waitedMs - (waitedMs % last)
    : (WAIT_MARKS_MS.findLast((ms) => ms <= waitedMs) ?? 0);
}

/** Says now and then what a run is waiting for, to a reader who has no live table. The longer a wait, the rarer its lines. */
export class Reminders {
  /** For each open task, the wait that was last mentioned, and the mark that it had reached. */
  #toldWaits = new Map<string, { since: string; mark: number }>();
  #tasksToldAtMs = -Infinity;
  readonly #toldBatches = new Map<
    string,
    { firstSeenMs: number; toldAtMs: number; changedAtMs: number; progress: string }
  >();

  takeDue(tasks: TaskActivity[], batches: Batches, now: Date): Line[] {
    const ofLargeBatches = new Map<string, TaskActivity>();
    const others: TaskActivity[] = [];
    for (const task of tasks.toSorted((one, other) => one.since.localeCompare(other.since))) {
      const batchId = batches.batchOfItem.get(task.step_id ?? "");
      if (!batchId || !isItemOfLargeBatch(task.step_id, batches)) others.push(task);
      else if (!ofLargeBatches.has(batchId)) ofLargeBatches.set(batchId, task);
    }
    return [
      ...this.#takeTaskLines(others, now),
      ...[...ofLargeBatches].flatMap(([batchId, slowest]) =>
        this.#takeBatchLine({ batchId, slowest, batches }, now),
      ),
    ];
  }

  #takeTaskLines(tasks: TaskActivity[], now: Date): Line[] {
    if (now.getTime() - this.#tasksToldAtMs < SHORTEST_INTERVAL_MS) return [];
    const waits = tasks.map((task) => {
      const waitedMs = now.getTime() - Date.parse(task.since);
      const isSlowCall = task.state === "calling_tool" && waitedMs >= SLOW_CALL_MS;
      return { task, since: task.since, mark: markReachedBy(waitedMs) || (isSlowCall ? SLOW_CALL_MS : 0) };
    });
    const due = waits.filter(({ task, since, mark }) => {
      const told = this.#toldWaits.get(task.task_id);
      return mark > (told?.since === since ? told.mark : 0);
    });
    if (due.length === 0) return [];
    this.#toldWaits = new Map(waits.map((wait) => [wait.task.task_id, wait]));
    this.#tasksToldAtMs = now.getTime();
    const lines = due
      .slice(0, MOST_TASKS_NAMED)
      .map(({ task }): Line => ["working", `${describeTask(task)}: ${describeActivity(task, now)}`]);
    const unnamed = due.length - lines.length;
    return unnamed > 0 ? [...lines, ["working", `and ${countWithNoun(unnamed, "other task")}`]] : lines;
  }

  #takeBatchLine(
    { batchId, slowest, batches }: { batchId: string; slowest: TaskActivity; batches: Batches },
    now: Date,
  ): Line[] {
    const nowMs = now.getTime();
    const told = this.#toldBatches.get(batchId) ?? {
      firstSeenMs: nowMs,
      toldAtMs: nowMs,
      changedAtMs: nowMs,
      progress: "",
    };
    this.#toldBatches.set(batchId, told);
    const intervalMs = Math.min(
      Math.max((nowMs - told.firstSeenMs) / 4, SHORTEST_INTERVAL_MS),
      LONGEST_BATCH_INTERVAL_MS,
    );
    if (nowMs - told.toldAtMs < intervalMs) return [];
    const progress = describeBatchProgress(batches.itemsOfBatch.get(batchId) ?? []);
    if (progress !== told.progress) Object.assign(told, { progress, changedAtMs: nowMs });
    else if (markReachedBy(nowMs - told.changedAtMs) === markReachedBy(told.toldAtMs - told.changedAtMs))
      return [];
    told.toldAtMs = nowMs;
    const isSlow = markReachedBy(nowMs - Date.parse(slowest.since)) > 0;
    const slowNote = isSlow ? `; ${describeTask(slowest)}: ${describeActivity(slowest, now)}` : "";
    return [["batch", `${batchId}: ${progress}${slowNote}`]];
  }
}
