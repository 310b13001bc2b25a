import type { LogEntry } from "@tercet/contracts";
import { isNarrowed, narrowed, needsAllItems, widened } from "../state/large-batches.ts";
import type { Run, StepState } from "../state/run.ts";
import { foldEntry } from "./fold.ts";

/** Folds entry after entry, at a cost for each that does not grow with the size of a batch. */
export class LogFolder {
  #run: Run | undefined;
  /** The accepted items that are set aside. It is `undefined` for a run that was given narrowed, and so lacks some. */
  readonly #accepted: Map<string, StepState> | undefined;

  constructor(run?: Run) {
    this.#run = run;
    this.#accepted = run && isNarrowed(run) ? undefined : new Map();
  }

  /** It is narrowed only if it was given so. */
  get run(): Run | undefined {
    return this.#run && this.#accepted && isNarrowed(this.#run)
      ? widened(this.#run, this.#accepted)
      : this.#run;
  }

  /** Returns false, and adds nothing, if the entry needs items that the given run lacked. */
  add(entry: LogEntry): boolean {
    const needsAll = this.#run && needsAllItems(this.#run, entry.events);
    if (needsAll && !this.#accepted) return false;
    const next = foldEntry(needsAll ? this.run : this.#run, entry);
    this.#run = next && narrowed(next, (item) => this.#accepted?.set(item.step.id, item));
    return true;
  }
}

/** The whole state after these entries. A state to go on from must be whole too. */
export function foldLog(entries: LogEntry[], before?: Run): Run | undefined {
  const folder = new LogFolder(before);
  for (const entry of entries) folder.add(entry);
  return folder.run;
}
