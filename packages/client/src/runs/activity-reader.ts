import {
  ignoreUnreadable,
  openPageOutline,
  type StoredMessage,
  scanMessages,
  subjects,
  type Transport,
} from "@tercet/bus";
import type { RunActivity, TaskProgress, TaskRef } from "@tercet/contracts";
import {
  activityOf,
  type CallOfTask,
  isAcceptedOrSkipped,
  JournalProgress,
  ROLE_OF_TASK,
  type Run,
} from "@tercet/run";

/** How many pages more than there are open journals are read in one scan, before each journal is read by itself. */
const SCAN_ALLOWANCE = 16;
const JOURNALS_READ_AT_ONCE = 16;

interface FollowedJournal {
  progress: JournalProgress;
  /** The last message that went into `progress`. */
  sequence: number;
}

/**
 * Reads what one run's open tasks are doing and have used. Keep a reader for as long as the run is watched: it takes in
 * each page of a journal once, and a read that finds nothing new is one request. It polls, because clients and the gateway
 * may not subscribe to journals.
 */
export class ActivityReader {
  readonly #bus: Transport;
  readonly #onCall: ((call: CallOfTask) => void) | undefined;
  readonly #journals = new Map<string, FollowedJournal>();
  /** The journals of which every page up to `#sequence` has been read. */
  #upToDate = new Set<string>();
  #sequence = 0;
  #reading: Promise<unknown> = Promise.resolve();

  /** `onCall` is given each tool call of the journals that are read, in its journal's order. */
  constructor(bus: Transport, { onCall }: { onCall?(call: CallOfTask): void } = {}) {
    this.#bus = bus;
    this.#onCall = onCall;
  }

  /**
   * Calls may overlap, and one that fails loses nothing. The journals of `closedTasks` are read too, for the calls that
   * those tasks made since the last read.
   */
  read(run: Run, closedTasks: TaskRef[] = []): Promise<RunActivity> {
    const reading = this.#reading.then(async () => {
      const wanted = new Set([...run.awaited_tasks, ...closedTasks].map((task) => subjectOf(run, task)));
      await this.#catchUp(run.run_id, wanted);
      this.#forgetFinishedAttempts(run, wanted);
      return this.lastRead(run);
    });
    this.#reading = reading.catch(() => undefined);
    return reading;
  }

  /** The activity for a state of the run, from what has been read so far. */
  lastRead(run: Run): RunActivity {
    return activityOf(run, (task) => this.#journals.get(subjectOf(run, task))?.progress);
  }

  /** Where a task stood at the last read, which may have had it among its `closedTasks`. */
  lastProgressOf(run: Run, task: TaskRef): TaskProgress | undefined {
    return this.#journals.get(subjectOf(run, task))?.progress.tasks.get(task.task_id);
  }

  async #catchUp(runId: string, wanted: Set<string>): Promise<void> {
    this.#upToDate = new Set([...this.#upToDate].filter((subject) => wanted.has(subject)));
    if (wanted.size === 0) return;
    if (this.#upToDate.size === 0 || !(await this.#scanNewPages(runId))) {
      this.#upToDate.clear();
      this.#sequence = (await this.#bus.readStreamState(subjects.journalsOf(runId))).last_sequence;
    }
    const behind = [...wanted].filter((subject) => !this.#upToDate.has(subject));
    while (behind.length > 0) {
      const reads = behind.splice(0, JOURNALS_READ_AT_ONCE).map((subject) => this.#readJournal(subject));
      // No read may still be running when the next call begins, even if another has failed.
      await Promise.allSettled(reads);
      await Promise.all(reads);
    }
  }

  /**
   * Reads the run's new pages, whichever journals they are in. Returns false if there are so many, as when a batch's items
   * come and go quickly, that it is cheaper to ask for each open journal.
   */
  async #scanNewPages(runId: string): Promise<boolean> {
    let allowance = this.#upToDate.size + SCAN_ALLOWANCE;
    for await (const message of scanMessages(this.#bus, subjects.journalsOf(runId), this.#sequence)) {
      if (this.#upToDate.has(message.subject)) await this.#addPage(message);
      this.#sequence = message.sequence;
      if (--allowance === 0) return false;
    }
    return true;
  }

  async #readJournal(subject: string): Promise<void> {
    for await (const message of scanMessages(this.#bus, subject, this.#journals.get(subject)?.sequence))
      await this.#addPage(message);
    this.#upToDate.add(subject);
  }

  async #addPage(message: StoredMessage): Promise<void> {
    const journal = this.#journals.get(message.subject) ?? { progress: new JournalProgress(), sequence: 0 };
    if (message.sequence <= journal.sequence) return;
    // A page that cannot be read must not hide the run from whoever watches it.
    const page = await openPageOutline(this.#bus, message).catch(ignoreUnreadable);
    journal.sequence = message.sequence;
    this.#journals.set(message.subject, journal);
    for (const call of page ? journal.progress.add(page) : []) this.#onCall?.(call);
  }

  /** An attempt that may be resumed is kept, or its journal would be read from the start after every write check. */
  #forgetFinishedAttempts(run: Run, wanted: Set<string>): void {
    const idle = new Set([...this.#journals.keys()].filter((subject) => !wanted.has(subject)));
    if (idle.size === 0) return;
    for (const step of run.steps) {
      const attempt = isAcceptedOrSkipped(step) ? undefined : step.attempts.at(-1);
      if (attempt) idle.delete(subjects.journal(run.run_id, "executor", attempt.id));
    }
    for (const subject of idle) this.#journals.delete(subject);
  }
}

const subjectOf = ({ run_id }: Run, { kind, attempt_id }: TaskRef) =>
  subjects.journal(run_id, ROLE_OF_TASK[kind], attempt_id);
