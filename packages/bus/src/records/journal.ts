import { randomUUID } from "node:crypto";
import { sleep } from "@tercet/base";
import type { JournalEntry, JournalPage, Role, TaskClaim } from "@tercet/contracts";
import { BusError, ConflictError } from "../errors.ts";
import { sendJson } from "../messages/messages.ts";
import { readMessages } from "../messages/reading.ts";
import { subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";
import { openPages, pageToStore } from "./journal-pages.ts";

export interface JournalAddress {
  run_id: string;
  role: Role;
  attempt_id: string;
}

/** Another worker has the task. This one must stop at once, and leave the lease alone. */
export class TaskTakenOverError extends Error {
  override name = "TaskTakenOverError";
  override message = "Another worker has taken over this task";
}

const RETRY_MS = 200;

const subjectOf = ({ run_id, role, attempt_id }: JournalAddress) =>
  subjects.journal(run_id, role, attempt_id);

export async function readJournal(bus: Transport, address: JournalAddress): Promise<JournalEntry[]> {
  const pages = await openPages(bus, await readMessages(bus, subjectOf(address)));
  return pages.flatMap((page) => page.entries);
}

interface JournalOptions {
  /**
   * While the bus is down or full, an append keeps trying until this signal aborts, because its entries exist nowhere
   * else.
   */
  giveUpSignal: AbortSignal;
  onAppend?(entries: JournalEntry[]): void;
}

/** The record of one attempt. Every append names the last sequence, so there is one writer at a time. */
export class Journal implements JournalWriter {
  readonly entries: JournalEntry[] = [];
  readonly #bus: Transport;
  readonly #address: JournalAddress;
  readonly #options: JournalOptions;
  #staged: JournalEntry[] = [];
  #sequence = 0;

  constructor(bus: Transport, address: JournalAddress, options: JournalOptions) {
    this.#bus = bus;
    this.#address = address;
    this.#options = options;
  }

  /**
   * Makes this worker the journal's writer, unless the task is finished or a later copy of the task has claimed it.
   * `beforeClaiming` can inspect the journal, and may wait or throw.
   */
  async claim(
    claim: TaskClaim,
    beforeClaiming = async () => {},
  ): Promise<"claimed" | "finished" | "superseded"> {
    // Most journals are new, so the first try does not read.
    for (;;) {
      if (this.reportOf(claim.task_id)) return "finished";
      const latest = this.entries.findLast((entry) => entry.type === "claim");
      if (latest?.task_id === claim.task_id && latest.task_sequence > claim.task_sequence)
        return "superseded";
      await beforeClaiming();
      if (await this.#write([claim])) return "claimed";
    }
  }

  async append(...added: JournalEntry[]): Promise<void> {
    const entries = [...this.#staged, ...added];
    // The staged entries are taken out here, and added again once their page is known to be stored.
    this.entries.length -= this.#staged.length;
    this.#staged = [];
    if (!(await this.#write(entries))) throw new TaskTakenOverError();
    this.#options.onAppend?.(entries);
  }

  stage(entry: JournalEntry): void {
    this.#staged.push(entry);
    this.entries.push(entry);
  }

  reportOf(taskId: string) {
    const reports = this.entries.flatMap((entry) => (entry.type === "report" ? [entry.report] : []));
    return reports.find((report) => report.task_id === taskId);
  }

  /** The journal, with only the entries that `select` picks from it as it grows. */
  filtered(select: (entries: readonly JournalEntry[]) => readonly JournalEntry[]): JournalWriter {
    const { entries } = this;
    return {
      get entries() {
        return select(entries);
      },
      append: (...added) => this.append(...added),
      stage: (entry) => this.stage(entry),
    };
  }

  /**
   * Resolves to true if these entries are now the journal's last. Otherwise another writer was first, and its entries
   * have been read.
   */
  async #write(entries: JournalEntry[]): Promise<boolean> {
    const page: JournalPage = { id: randomUUID(), at: this.#bus.clock.timestamp(), entries };
    const { giveUpSignal } = this.#options;
    for (;;) {
      try {
        const isLast = await this.#tryToWrite(page);
        if (isLast !== undefined) return isLast;
      } catch (error) {
        if (!(error instanceof BusError) || giveUpSignal.aborted) throw error;
        await sleep(RETRY_MS, giveUpSignal);
      }
    }
  }

  /** Resolves to `undefined` when the conflict was only with messages that Tercet did not write. */
  async #tryToWrite(page: JournalPage): Promise<boolean | undefined> {
    const subject = subjectOf(this.#address);
    try {
      const options = { owner: this.#address.run_id, expectedSequence: this.#sequence };
      const stored = await pageToStore(this.#bus, page, options.owner);
      this.#sequence = await sendJson(this.#bus, subject, stored, options);
      this.entries.push(...page.entries);
      return true;
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      const messages = await readMessages(this.#bus, subject, this.#sequence);
      const pages = await openPages(this.#bus, messages);
      if (messages.length === 0) await this.#checkNotLost(subject, error);
      this.entries.push(...pages.flatMap((found) => found.entries));
      this.#sequence = messages.at(-1)?.sequence ?? this.#sequence;
      // An earlier try of this very page may have been stored, and only its acknowledgement lost.
      return pages.length === 0 ? undefined : pages.at(-1)?.id === page.id;
    }
  }

  /**
   * A conflict with no new message to read means that another append is still being stored, or that the journal has
   * been removed.
   */
  async #checkNotLost(subject: string, conflict: ConflictError): Promise<never> {
    const gone = this.#sequence > 0 && !(await this.#bus.readNext(subject, this.#sequence - 1));
    throw gone ? new TaskTakenOverError() : conflict;
  }
}

/** A journal as the code that works on a task sees it. */
export interface JournalWriter {
  readonly entries: readonly JournalEntry[];
  /** Resolves once these, and whatever was staged before them, are stored. */
  append(...entries: JournalEntry[]): Promise<void>;
  /**
   * Adds an entry that is stored with the next append. Every action on the outside world starts with an append, so no
   * action depends on an entry that a crash could lose.
   */
  stage(entry: JournalEntry): void;
}
