import { ApiError } from "./fetch.ts";

/** How long the console waits before it tries the gateway again. */
export const RETRY_MS = 1_000;

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Asks again, through any outage, for as long as the answer is `undefined`. */
export async function untilAnswered<T>(ask: () => Promise<T | undefined>): Promise<T> {
  for (; ; await pause(RETRY_MS)) {
    const answer = await ask().catch((error: unknown) => {
      if (error instanceof ApiError && !error.isOutage) throw error;
      return undefined;
    });
    if (answer !== undefined) return answer;
  }
}
