import { whenAborted } from "@tercet/base";
import type { JournalEntry } from "@tercet/contracts";

/** After this many claims in a row that came to nothing, a task may be what is killing its workers. */
export const CRASHES_BEFORE_QUARANTINE = 2;
export const CRASHES_BEFORE_DEAD_LETTER = 4;

/** Beginning something is not progress. Anything else is, and so is leaving in good order. */
export function isProgress({ type }: JournalEntry): boolean {
  return !["claim", "prompt", "tool_call", "call_in_progress", "secrets_in_files"].includes(type);
}

export function countClaimsWithoutProgress(entries: readonly JournalEntry[]): number {
  return entries.slice(entries.findLastIndex(isProgress) + 1).filter(({ type }) => type === "claim").length;
}

/**
 * A task that kills its worker takes that worker's other tasks with it, and they come back together.
 * So a process runs one suspect at a time, and the innocent ones get the chance to show progress.
 */
export class Quarantine {
  #free: Promise<unknown> = Promise.resolve();

  /** Resolves to a function that ends the turn, once it is this caller's turn or the signal aborts. */
  async enter(signal: AbortSignal): Promise<() => void> {
    const earlier = this.#free;
    let leave = () => {};
    this.#free = new Promise<void>((resolve) => {
      leave = resolve;
    });
    await Promise.race([earlier, whenAborted(signal)]);
    return leave;
  }
}
