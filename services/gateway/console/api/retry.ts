/** How long the console waits before it tries the gateway again. */
export const RETRY_MS = 1_000;

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
