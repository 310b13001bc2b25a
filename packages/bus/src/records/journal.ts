import { randomUUID } from "node:crypto";
import { sleep } from "@tercet/base";
import type { JournalEntry, JournalPage, Role, TaskClaim } from "@tercet/contracts";
import { BusError, ConflictError } from "../errors.ts";
import { readMessages } from "../messages/reading.ts";
import { subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";
import { openPages, sendPage } from "./journal-pages.ts";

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
/**
 * An empty journal takes any first append, even once its run has been removed. So a worker that stores its claim later
 * than this does no more. Its page is kept, and if the task is still wanted, it is delivered again.
 */
const STAGED_CLAIM_LASTS_MS = 5_000;

const subjectOf = ({ run_id, role, attempt_id }: JournalAddress) =>
  subjects.journal(run_id, role, attempt_id);

const entriesOf = (pages: JournalPage[]) => pages.flatMap((page) => page.entries);

export async function readJournal(bus: Transport, address: JournalAddress): Promise<JournalEntry[]> {
  return entriesOf(await openPages(bus, await readMessages(bus, subjectOf(address))));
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
  readonly #staged: JournalEntry[] = [];
  #sequence = 0;
  #latestAppend = Promise.resolve();
  #claimStagedAtMs = 0;
  #isTakenOver = false;

  constructor(bus: Transport, address: JournalAddress, options: JournalOptions) {
    this.#bus = bus;
    this.#address = address;
    this.#options = options;
  }

  /**
   * Makes this worker the journal's writer, unless the task is finished or a later copy of the task has claimed it.
   * `beforeClaiming` can inspect the journal, and may wait or throw.
   *
   * The claim of a task's first delivery is only staged. The append that it goes with is conditional, and comes before
   * the task acts on anything. Other claims are stored at once, because they stop an earlier worker and count crashes.
   */
  async claim(
    claim: TaskClaim,
    beforeClaiming = async () => {},
  ): Promise<"claimed" | "finished" | "superseded"> {
    this.entries.push(...entriesOf(await this.#readNewPages()));
    for (;;) {
      if (this.reportOf(claim.task_id)) return "finished";
      const latest = this.entries.findLast((entry) => entry.type === "claim");
      if (latest?.task_id === claim.task_id && latest.task_sequence > claim.task_sequence)
        return "superseded";
      await beforeClaiming();
      if (claim.delivery === 1 && latest?.task_id !== claim.task_id) {
        this.stage(claim);
        this.#claimStagedAtMs = Date.now();
        return "claimed";
      }
      const { isLast, stored } = await this.#write([claim]);
      this.entries.push(...stored);
      if (isLast) return "claimed";
    }
  }

  append(...added: JournalEntry[]): Promise<void> {
    return this.#afterEarlierAppends(() => this.#store(this.#staged.length, added));
  }

  /** Stores the claim if it is still staged. The task may go on meanwhile, and its next append fails if this did. */
  storeStagedClaim(): void {
    this.#afterEarlierAppends(async () => {
      if (this.#staged[0]?.type === "claim") await this.#store(1, []);
    }).catch(() => undefined);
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

  #afterEarlierAppends(append: () => Promise<void>): Promise<void> {
    this.#latestAppend = this.#latestAppend.then(append, append);
    return this.#latestAppend;
  }

  async #store(stagedCount: number, added: JournalEntry[]): Promise<void> {
    const entries = [...this.#staged.slice(0, stagedCount), ...added];
    this.#isTakenOver ||= !(await this.#write(entries)).isLast || this.#wasClaimedTooLate(entries);
    if (this.#isTakenOver) throw new TaskTakenOverError();
    this.#staged.splice(0, stagedCount);
    this.entries.push(...added);
    this.#options.onAppend?.(entries);
  }

  /** A report needs no claim, since nothing is done after it. */
  #wasClaimedTooLate(stored: JournalEntry[]): boolean {
    const isUnderWay = stored[0]?.type === "claim" && stored.at(-1)?.type !== "report";
    return (
      isUnderWay &&
      this.#claimStagedAtMs > 0 &&
      Math.abs(Date.now() - this.#claimStagedAtMs) > STAGED_CLAIM_LASTS_MS
    );
  }

  /** `stored` is all that the journal has gained. If the entries are not its last, another writer was first. */
  async #write(entries: JournalEntry[]): Promise<{ isLast: boolean; stored: JournalEntry[] }> {
    const page: JournalPage = { id: randomUUID(), at: this.#bus.clock.timestamp(), entries };
    const { giveUpSignal } = this.#options;
    for (;;) {
      try {
        const pages = await this.#tryToWrite(page);
        // An earlier try of this very page may have been stored, and only its acknowledgement lost.
        if (pages.length > 0) return { isLast: pages.at(-1)?.id === page.id, stored: entriesOf(pages) };
      } catch (error) {
        if (!(error instanceof BusError) || giveUpSignal.aborted) throw error;
        await sleep(RETRY_MS, giveUpSignal);
      }
    }
  }

  /** Resolves to the journal's new pages. There are none if it conflicted only with messages that Tercet did not write. */
  async #tryToWrite(page: JournalPage): Promise<JournalPage[]> {
    const subject = subjectOf(this.#address);
    const expectedSequence = this.#sequence;
    try {
      this.#sequence = await sendPage(this.#bus, subject, page, {
        owner: this.#address.run_id,
        expectedSequence,
      });
      return [page];
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      const pages = await this.#readNewPages();
      if (this.#sequence === expectedSequence) await this.#checkNotLost(subject, error);
      return pages;
    }
  }

  async #readNewPages(): Promise<JournalPage[]> {
    const messages = await readMessages(this.#bus, subjectOf(this.#address), this.#sequence);
    const pages = await openPages(this.#bus, messages);
    this.#sequence = messages.at(-1)?.sequence ?? this.#sequence;
    return pages;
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
