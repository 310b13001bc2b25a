import type { Checkout } from "@tercet/workspace";
import { LRUCache } from "lru-cache";

const MOST_KEPT = 32;
const KEPT_MS = 5 * 60_000;

/** A folder on this machine, and the git tree that it holds, if that is known. */
export interface WorkingCopy {
  checkout: Checkout;
  tree: string | undefined;
}

// No snapshot has the files that git ignores, such as a build. An attempt is parked for every write check, and usually
// resumes within seconds, so its folder is kept for a while in case this worker gets the attempt again.
const parkedCopies = new LRUCache<string, WorkingCopy>({
  max: MOST_KEPT,
  ttl: KEPT_MS,
  ttlAutopurge: true,
  dispose(copy, _key, reason) {
    if (reason !== "delete") void copy.checkout.remove().catch(() => undefined);
  },
});

export function keepParkedCopy(key: string, copy: WorkingCopy): void {
  parkedCopies.set(key, copy);
}

export function takeParkedCopy(key: string): WorkingCopy | undefined {
  const copy = parkedCopies.get(key);
  parkedCopies.delete(key);
  return copy;
}
