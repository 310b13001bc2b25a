import type { Background, Checkout } from "@tercet/workspace";
import { LRUCache } from "lru-cache";

const MOST_KEPT = 32;
const KEPT_MS = 5 * 60_000;

/** A folder on this machine, and the git tree that it holds, if that is known. */
export interface WorkingCopy {
  checkout: Checkout;
  tree: string | undefined;
}

/** What an attempt has on this machine, and no journal or snapshot holds. */
export interface LocalWork {
  copy?: WorkingCopy;
  background?: Background;
}

export async function discardWork({ copy, background }: LocalWork): Promise<void> {
  await background?.stopAll();
  await copy?.checkout.remove();
}

// No snapshot has the files that git ignores, such as a build, or a running server. An attempt is parked for every write
// check, and usually resumes within seconds, so these are kept for a while in case this worker gets the attempt again.
const parked = new LRUCache<string, { work: LocalWork; isTaken?: boolean; stopWatching(): void }>({
  max: MOST_KEPT,
  ttl: KEPT_MS,
  ttlAutopurge: true,
  dispose({ work, isTaken, stopWatching }) {
    stopWatching();
    if (!isTaken) void discardWork(work).catch(() => undefined);
  },
});

/** Calls back when the attempt's run has been stopped or has ended. Gives a function that stops watching. */
export type StopWatcher = (onStop: () => void) => () => void;

export function keepParkedWork(key: string, work: LocalWork, watchForStop: StopWatcher): void {
  const stopWatching = watchForStop(() => queueMicrotask(() => parked.delete(key)));
  parked.set(key, { work, stopWatching });
}

export function takeParkedWork(key: string): LocalWork | undefined {
  const entry = parked.get(key);
  if (entry) entry.isTaken = true;
  parked.delete(key);
  return entry?.work;
}
