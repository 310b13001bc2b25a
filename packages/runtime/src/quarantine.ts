import type { JournalEntry } from "@tercet/contracts";

/** After this many claims in a row that came to nothing, a task may be what is killing its workers. */
export const SUSPECT_AFTER = 2;
export const DEAD_AFTER = 4;

/** Beginning something is not progress. Anything else is, and so is leaving in good order. */
export function isProgress({ type }: JournalEntry): boolean {
  return type !== "claim" && type !== "prompt" && type !== "tool_call";
}

export function fruitlessClaims(entries: readonly JournalEntry[]): number {
  return entries.slice(entries.findLastIndex(isProgress) + 1).filter(({ type }) => type === "claim").length;
}

/**
 * A task that kills its worker takes that worker's other tasks with it, and they come back together.
 * So a process runs one suspect at a time, and the innocent ones get the chance to show progress.
 */
export class Quarantine {
  #free: Promise<void> = Promise.resolve();

  /** Resolves, once it is this caller's turn, to a function that ends the turn. */
  async enter(): Promise<() => void> {
    const earlier = this.#free;
    let leave = () => {};
    this.#free = new Promise((resolve) => {
      leave = resolve;
    });
    await earlier;
    return leave;
  }
}
