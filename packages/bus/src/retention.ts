import { accessOf, Name, parseTaskId, runIdOf } from "@tercet/contracts";
import { taskOf } from "./messages.ts";
import { read, scan } from "./reading.ts";
import { endsItsRun, loadRun } from "./run-log.ts";
import { lastToken, subjects } from "./subjects.ts";
import type { StoredMessage, Transport } from "./transport.ts";

/** Allows for a copy of a task that a slow orchestrator published after its run had ended. */
const LATE_TASK_MS = 3_600_000;

/**
 * Removes runs that ended before a time, with their journals and blobs. It writes nothing, so it works
 * on a full bus. Any number of processes may sweep, and may be killed while they do.
 */
export class Sweeper {
  readonly #bus: Transport;
  /** The log is in order of time, so each of its messages is looked at once. */
  #cursor = 0;
  readonly #due = new Set<StoredMessage>();

  constructor(bus: Transport) {
    this.#bus = bus;
  }

  /** Resolves to the number of runs removed. */
  async sweep(cutoffMs: number, signal: AbortSignal): Promise<number> {
    let queued: Set<string | undefined> | undefined;
    let removed = 0;
    const removeUnlessQueued = async (ending: StoredMessage) => {
      queued ??= await this.#runsWithQueuedWork(cutoffMs + LATE_TASK_MS);
      // A stray copy of its goal or of a task would find no record, and do the work again.
      if (queued.has(lastToken(ending.subject)) || (await this.#lendsItsFiles(ending)))
        return void this.#due.add(ending);
      if (await this.#remove(ending)) removed++;
      this.#due.delete(ending);
    };

    for (const ending of [...this.#due]) await removeUnlessQueued(ending);
    for await (const message of scan(this.#bus, subjects.events("*"), this.#cursor)) {
      if (message.stored_at_ms > cutoffMs || signal.aborted) break;
      if (endsItsRun(message)) await removeUnlessQueued({ ...message, body: new Uint8Array() });
      this.#cursor = message.sequence;
    }
    await this.#removeOrphanedBlobs(cutoffMs);
    return removed;
  }

  /** A retry builds on the snapshots of the run that it carries on. */
  async #lendsItsFiles({ subject, sequence }: StoredMessage): Promise<boolean> {
    if (!(await this.#bus.next(subject, sequence))) return false;
    const { run } = await loadRun(this.#bus, lastToken(subject));
    return Boolean(
      run?.retried && accessOf(run) && (await this.#bus.next(subjects.events(run.retried.run_id), 0)),
    );
  }

  /** Every purge has an upper bound, because another sweeper may finish first and the id be used again. */
  async #remove({ subject, sequence }: StoredMessage): Promise<boolean> {
    const bus = this.#bus;
    const runId = lastToken(subject);
    const belongings = [
      subjects.journalsOf(runId),
      subjects.stop(runId),
      subjects.due(runId),
      subjects.request(runId, "*"),
    ];
    const states = await Promise.all(belongings.map((filter) => bus.stateOf(filter)));
    const afterwards = await read(bus, subject, sequence);
    if (!(await bus.at(subject, sequence))) return false;
    await Promise.all(
      belongings.map((filter, index) => bus.purge(filter, states[index]?.last_sequence ?? 0)),
    );
    // Last, so that a sweep that is cut short finds the run again.
    await bus.purge(subject, afterwards.at(-1)?.sequence ?? sequence);
    return true;
  }

  async #runsWithQueuedWork(untilMs: number): Promise<Set<string | undefined>> {
    const runIds = new Set<string | undefined>();
    for await (const goal of scan(this.#bus, subjects.goals)) runIds.add(runIdOf(goal));
    for (const queue of [subjects.planTasks, subjects.executeTasks("*"), subjects.critiqueTasks]) {
      for await (const task of scan(this.#bus, queue)) {
        if (task.stored_at_ms > untilMs) break;
        runIds.add(parseTaskId(taskOf(task))?.run_id);
      }
    }
    return runIds;
  }

  async #removeOrphanedBlobs(cutoffMs: number): Promise<void> {
    for (const { name, stored_at_ms } of await this.#bus.blobs.list()) {
      const runId = Name.safeParse(name.split("/", 1)[0]).data;
      if (!runId || stored_at_ms > cutoffMs) continue;
      if (!(await this.#bus.next(subjects.events(runId), 0))) await this.#bus.blobs.remove(name);
    }
  }
}
