import { type JournalEntry, JournalPage, type JournalWriter, type Role } from "@tercet/contracts";
import { openAll, send } from "./messages.ts";
import { subjects } from "./subjects.ts";
import { ConflictError, type Transport } from "./transport.ts";

export interface JournalAddress {
  run_id: string;
  role: Role;
  attempt_id: string;
}

type Claim = Extract<JournalEntry, { type: "claim" }>;

/** Another worker has claimed the journal. This one must stop at once. */
export class ReplacedError extends Error {
  override name = "ReplacedError";
}

const subjectOf = ({ run_id, role, attempt_id }: JournalAddress) =>
  subjects.journal(run_id, role, attempt_id);

export async function readJournal(bus: Transport, address: JournalAddress): Promise<JournalEntry[]> {
  const pages = await openAll(bus, await bus.read(subjectOf(address)), JournalPage);
  return pages.flatMap((page) => page.entries);
}

/** The record of one attempt. Every append names the last sequence, so there is one writer at a time. */
export class Journal implements JournalWriter {
  readonly entries: JournalEntry[] = [];
  readonly #bus: Transport;
  readonly #address: JournalAddress;
  #sequence = 0;

  constructor(bus: Transport, address: JournalAddress) {
    this.#bus = bus;
    this.#address = address;
  }

  /** Becomes the writer, unless the task was finished, or a later task or copy has the journal. */
  async claim(claim: Claim): Promise<"claimed" | "finished" | "superseded"> {
    // Most journals are new, so the first try does not read.
    for (;;) {
      if (this.reportOf(claim.task_id)) return "finished";
      const latest = this.entries.findLast((entry) => entry.type === "claim");
      if (latest && latest.task_sequence > claim.task_sequence) return "superseded";
      if (await this.#tryAppend([claim])) return "claimed";
    }
  }

  async append(...entries: JournalEntry[]): Promise<void> {
    const known = this.entries.length;
    while (!(await this.#tryAppend(entries))) {
      if (this.entries.length > known) throw new ReplacedError("Another worker has taken over this task");
    }
  }

  reportOf(taskId: string) {
    const reports = this.entries.flatMap((entry) => (entry.type === "report" ? [entry.report] : []));
    return reports.find((report) => report.task_id === taskId);
  }

  /** The part that one task wrote, across its deliveries, without what earlier resumptions wrote. */
  partOf(taskId: string): JournalWriter {
    const { entries } = this;
    const start = entries.findIndex((entry) => entry.type === "claim" && entry.task_id === taskId);
    return {
      get entries() {
        return entries.slice(start);
      },
      append: (...added) => this.append(...added),
    };
  }

  /** On a conflict, reads what is new and gives `false`. */
  async #tryAppend(entries: JournalEntry[]): Promise<boolean> {
    const subject = subjectOf(this.#address);
    const page: JournalPage = { at: new Date().toISOString(), entries };
    try {
      const options = { owner: this.#address.run_id, expectedSequence: this.#sequence };
      this.#sequence = await send(this.#bus, subject, page, options);
      this.entries.push(...entries);
      return true;
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      const messages = await this.#bus.read(subject, this.#sequence);
      if (messages.length === 0) throw error;
      for (const read of await openAll(this.#bus, messages, JournalPage)) this.entries.push(...read.entries);
      this.#sequence = messages.at(-1)?.sequence ?? this.#sequence;
      return false;
    }
  }
}
