import { pause } from "@tercet/bus";

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 3_600_000;

/** Between half and all of a delay that doubles with each failure. */
export function delayAfter(failures: number): number {
  return Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), LONGEST_DELAY_MS) * (0.5 + Math.random() / 2);
}

/** One model's backoff, shared by a process's tasks, so that one refusal holds all of them back. */
export class Backoff {
  /** Why calls are being held back, until one succeeds. */
  reason: string | undefined;
  #failures = 0;
  #opensAt = 0;
  #spreadMs = 0;

  /** Resolves to the number of failures so far, for `fail`. Callers are let go at different moments. */
  async wait(signal: AbortSignal): Promise<number> {
    while (Date.now() < this.#opensAt && !signal.aborted) {
      await pause(this.#opensAt - Date.now() + Math.random() * this.#spreadMs, signal);
    }
    signal.throwIfAborted();
    return this.#failures;
  }

  /** Calls that were in flight together count as one failure. */
  fail(seen: number, { reason, retryAfterMs }: { reason: string; retryAfterMs?: number }): void {
    this.#failures = Math.max(this.#failures, seen + 1);
    const delayMs = Math.min(retryAfterMs ?? delayAfter(this.#failures), LONGEST_RETRY_AFTER_MS);
    this.#opensAt = Math.max(this.#opensAt, Date.now() + delayMs);
    this.#spreadMs = delayMs / 4;
    this.reason = reason;
  }

  succeed(): void {
    this.#failures = 0;
    this.reason = undefined;
  }
}
