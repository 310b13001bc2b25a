import { whenAborted } from "@tercet/base";
import type { JournalEntry } from "@tercet/contracts";

/** After this many claims in a row without progress, a task may be what is killing its workers. */
export const CRASHES_BEFORE_QUARANTINE = 2;
export const CRASHES_BEFORE_DEAD_LETTER = 4;

/**
 * An entry that only records the start of something is not progress. Any other entry is, including a worker's handing
 * the task back.
 */
export function isProgress({ type }: JournalEntry): boolean {
  return !["claim", "prompt", "tool_call", "call_in_progress", "secrets_in_files"].includes(type);
}

export function countClaimsWithoutProgress(entries: readonly JournalEntry[]): number {
  return entries.slice(entries.findLastIndex(isProgress) + 1).filter(({ type }) => type === "claim").length;
}

/**
 * When a task kills its worker, that worker's other tasks are delivered again together with it. So a process runs only
 * one such suspect task at a time, which lets the harmless tasks show progress.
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
