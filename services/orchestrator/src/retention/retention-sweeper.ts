import {
  endsItsRun,
  findUnusedPromptHeads,
  ignoreUnreadable,
  isOfEndedRun,
  lastToken,
  loadRun,
  openMessage,
  type StoredMessage,
  scanMessages,
  subjects,
  type Transport,
  taskIdOfMessage,
} from "@tercet/bus";
import { Name, StopMarker } from "@tercet/contracts";
import { parseTaskId, runIdOfGoalMessage } from "@tercet/run";
import { removeLateRecords } from "../erasure/eraser.ts";
import { removeLog } from "../runs/run-log.ts";
import { ClaimSweeper } from "./claim-sweeper.ts";
import { listAddresses, recordFiltersOf, removeAll } from "./run-records.ts";

/** Allows for a copy of a task that a slow orchestrator published after its run had ended. */
const LATE_TASK_MS = 3_600_000;
const RUNS_AT_ONCE = 16;

/**
 * Removes runs that ended before a time, with their journals, claims and blobs. It publishes nothing, so it works
 * on a full bus. Any number of processes may sweep, and may be killed while they do.
 */
export class RetentionSweeper {
  readonly #bus: Transport;
  /** The log is in order of time, so each of its messages is looked at once. */
  #cursor = 0;
  #stopCursor = 0;
  /** By subject: the ending of each run that is due, or a later entry of its log. */
  readonly #expiredEndings = new Map<string, StoredMessage>();
  readonly #claims: ClaimSweeper;

  constructor(bus: Transport) {
    this.#bus = bus;
    this.#claims = new ClaimSweeper(bus);
  }

  /** Resolves to the number of runs removed. */
  async sweep(cutoffMs: number, signal: AbortSignal): Promise<number> {
    let queued: Promise<Set<string | undefined>> | undefined;
    let removed = 0;
    const removeUnlessNeeded = async (ending: StoredMessage) => {
      queued ??= this.#listRunsWithQueuedWork(cutoffMs + LATE_TASK_MS);
      // A stray copy of its goal or of a task would find no record, and do the work again.
      if ((await queued).has(lastToken(ending.subject)) || (await this.#probeLaterRunIsKept(ending))) return;
      if (await this.#remove(ending)) removed++;
      this.#expiredEndings.delete(ending.subject);
    };

    for (const ending of [...this.#expiredEndings.values()]) await removeUnlessNeeded(ending);
    while (!signal.aborted) {
      const endings = await this.#readExpiredEndings(cutoffMs, signal);
      if (endings.length === 0) break;
      await Promise.all(endings.map(removeUnlessNeeded));
    }
    await this.#claims.sweep(cutoffMs, signal);
    await this.#removeOrphanedBlobs(cutoffMs);
    await this.#bus.blobs.removeUnfinished({ nowMs: this.#bus.clock.now() });
    await this.#removeOldErasureMarkers(signal);
    return removed;
  }

  async #readExpiredEndings(cutoffMs: number, signal: AbortSignal): Promise<StoredMessage[]> {
    const endings = new Map<string, StoredMessage>();
    for await (const message of scanMessages(this.#bus, subjects.events("*"), this.#cursor)) {
      if (message.stored_at_ms > cutoffMs || signal.aborted) break;
      this.#cursor = message.sequence;
      if (!isOfEndedRun(message)) continue;
      const ending = { ...message, body: new Uint8Array() };
      this.#expiredEndings.set(ending.subject, ending);
      if (endings.set(ending.subject, ending).size === RUNS_AT_ONCE) break;
    }
    return [...endings.values()];
  }

  /**
   * A run is kept for as long as the next run of its chain is. That run uses its workspace snapshots and its journals, and
   * gets the messages and signals that name it.
   */
  async #probeLaterRunIsKept(ending: StoredMessage): Promise<boolean> {
    const { subject, sequence } = ending;
    if (endsItsRun(ending) && !(await this.#bus.readNext(subject, sequence))) return false;
    const loaded = await loadRun(this.#bus, lastToken(subject)).catch(ignoreUnreadable);
    // A log that cannot be read is kept, and does not hold up the others.
    if (!loaded) return true;
    const { run } = loaded;
    return Boolean(run?.next_run && (await this.#bus.readNext(subjects.events(run.next_run.run_id), 0)));
  }

  async #remove(ending: StoredMessage): Promise<boolean> {
    const bus = this.#bus;
    const runId = lastToken(ending.subject);
    const records = await listAddresses(bus, Object.values(recordFiltersOf(runId)).flat());
    // Another sweeper may have finished first, and the id have been used again.
    if (!(await bus.readAt(ending.subject, ending.sequence))) return false;
    await removeAll(bus, records);
    // The log is removed last, so that a sweep that is interrupted finds the run again.
    return removeLog(bus, ending);
  }

  async #listRunsWithQueuedWork(untilMs: number): Promise<Set<string | undefined>> {
    const runIds = new Set<string | undefined>();
    for await (const goal of scanMessages(this.#bus, subjects.goals)) runIds.add(runIdOfGoalMessage(goal));
    for (const queue of [subjects.planTasks, subjects.executeTasks("*"), subjects.critiqueTasks]) {
      for await (const task of scanMessages(this.#bus, queue)) {
        if (task.stored_at_ms > untilMs) break;
        runIds.add(parseTaskId(taskIdOfMessage(task))?.run_id);
      }
    }
    return runIds;
  }

  /** By then no worker can still have a task of the erased run. Whatever one stored late is removed with the marker. */
  async #removeOldErasureMarkers(signal: AbortSignal): Promise<void> {
    const bus = this.#bus;
    for await (const message of scanMessages(bus, subjects.stop("*"), this.#stopCursor)) {
      if (message.stored_at_ms > bus.clock.now() - LATE_TASK_MS || signal.aborted) break;
      const marker = await openMessage(bus, message, StopMarker).catch(ignoreUnreadable);
      if (marker?.erased_at) {
        await removeLateRecords(bus, lastToken(message.subject));
        await bus.remove(message.subject, message.sequence);
      }
      this.#stopCursor = message.sequence;
    }
  }

  async #removeOrphanedBlobs(cutoffMs: number): Promise<void> {
    const blobs = await this.#bus.blobs.list();
    const names = blobs.map(({ name }) => name);
    for (const name of await findUnusedPromptHeads(this.#bus, names)) await this.#bus.blobs.remove(name);
    for (const { name, stored_at_ms } of blobs) {
      const runId = Name.safeParse(name.split("/", 1)[0]).data;
      if (!runId || stored_at_ms > cutoffMs) continue;
      if (!(await this.#bus.readNext(subjects.events(runId), 0))) await this.#bus.blobs.remove(name);
    }
  }
}
