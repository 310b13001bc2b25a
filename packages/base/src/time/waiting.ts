/** Waits, and returns early when the signal aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
  });
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) =>
    signal.aborted ? resolve() : signal.addEventListener("abort", () => resolve()),
  );
}

export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Acts with a signal that aborts with `signal`, or when the time is up. It leaves no timer or listener behind. */
export async function runWithTimeLimit<T>(
  limitMs: number,
  signal: AbortSignal,
  act: (signal: AbortSignal) => Promise<T>,
): Promise<T | "cut_off"> {
  const limited = new AbortController();
  const timer = setTimeout(() => limited.abort(), Math.min(limitMs, LONGEST_TIMER_MS));
  const unlink = forwardAbort(signal, limited);
  try {
    return await act(limited.signal);
  } catch (error) {
    if (limited.signal.aborted && !signal.aborted) return "cut_off";
    throw error;
  } finally {
    clearTimeout(timer);
    unlink();
  }
}

/** Gives a function that undoes the link. `AbortSignal.any` has none, and leaks on a signal that lasts. */
export function forwardAbort(source: AbortSignal, follower: AbortController): () => void {
  const abort = () => follower.abort(source.reason);
  if (source.aborted) abort();
  source.addEventListener("abort", abort);
  return () => source.removeEventListener("abort", abort);
}

/** Acts with a signal that aborts with any of these, and leaves nothing behind on them. */
export async function runWithSignals<T>(
  signals: AbortSignal[],
  act: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const any = new AbortController();
  const unlinks = signals.map((signal) => forwardAbort(signal, any));
  try {
    return await act(any.signal);
  } finally {
    for (const unlink of unlinks) unlink();
  }
}
