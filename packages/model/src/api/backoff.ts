import { sleep } from "@tercet/base";

const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 3_600_000;

/** A random delay between half and all of a limit that doubles with each failure. */
export function delayAfter(failures: number): number {
  return Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), LONGEST_DELAY_MS) * (0.5 + Math.random() / 2);
}

/** The backoff for one model. A process's tasks share it, so that one refusal delays all of them. */
export class Backoff {
  /** Why calls are being delayed. It is cleared when a call succeeds. */
  reason: string | undefined;
  #failures = 0;
  #waitUntilMs = 0;
  #spreadMs = 0;

  /**
   * Waits until calls are allowed again. Resolves to the number of failures so far, which the caller passes
   * to `recordFailure`. Callers are released at random moments, so that they do not all call at once.
   */
  async wait(signal: AbortSignal): Promise<number> {
    while (Date.now() < this.#waitUntilMs && !signal.aborted) {
      await sleep(this.#waitUntilMs - Date.now() + Math.random() * this.#spreadMs, signal);
    }
    signal.throwIfAborted();
    return this.#failures;
  }

  /** Calls that were in flight together count as one failure. */
  recordFailure(
    failuresSeen: number,
    { reason, retryAfterMs }: { reason: string; retryAfterMs?: number },
  ): void {
    this.#failures = Math.max(this.#failures, failuresSeen + 1);
    const delayMs = Math.min(retryAfterMs ?? delayAfter(this.#failures), LONGEST_RETRY_AFTER_MS);
    this.#waitUntilMs = Math.max(this.#waitUntilMs, Date.now() + delayMs);
    this.#spreadMs = delayMs / 4;
    this.reason = reason;
  }

  recordSuccess(): void {
    this.#failures = 0;
    this.reason = undefined;
  }
}
