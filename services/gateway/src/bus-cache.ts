import { type LoadedRun, loadRun, NO_RUN, readRunStart, type Transport } from "@tercet/bus";
import { ActivityReader, readStats, type Stats } from "@tercet/client/internal";
import type { RunActivity } from "@tercet/contracts";
import { type Ownership, ownershipOf, type Run } from "@tercet/run";
import { LRUCache } from "lru-cache";

const MAX_CACHED_RUNS = 500;
/** A run's state grows with its steps, so the cache is also limited by the number of steps in it. */
const MAX_CACHED_STEPS = 50_000;
const MAX_WATCHED_RUNS = 200;
const OWNERSHIP_TTL_MS = 600_000;
const STATS_TTL_MS = 15_000;

type StatsQuery = Parameters<typeof readStats>[1];

/** The bus, with caches of runs and statistics. Everything in the caches can be read from the bus again. */
export class BusCache {
  readonly bus: Transport;
  readonly #runs = new LRUCache<string, LoadedRun>({
    max: MAX_CACHED_RUNS,
    maxSize: MAX_CACHED_STEPS,
    sizeCalculation: ({ run }) => 1 + (run?.steps.length ?? 0),
  });
  readonly #stats = new LRUCache<string, Promise<Stats[]>>({ max: 32, ttl: STATS_TTL_MS });

  readonly #ownerships = new LRUCache<string, Ownership>({ max: 100_000, ttl: OWNERSHIP_TTL_MS });

  readonly #activityReaders = new LRUCache<string, ActivityReader>({ max: MAX_WATCHED_RUNS });

  constructor(bus: Transport) {
    this.bus = bus;
  }

  /** The run is never stale. The log is read each time, but only from the last entry that the cache has. */
  readonly loadRun = async (runId: string): Promise<Run | undefined> => {
    const loaded = await loadRun(this.bus, runId, this.#runs.get(runId) ?? NO_RUN);
    this.#runs.set(runId, loaded.run && loaded);
    return loaded.run;
  };

  /** A reader is kept for each run that is being watched, so that each page of a journal is read once. */
  readonly readActivity = (run: Run): Promise<RunActivity> => {
    // A run's id can be used again, but its span's cannot.
    const key = `${run.run_id} ${run.trace.span_id}`;
    const reader = this.#activityReaders.get(key) ?? new ActivityReader(this.bus);
    this.#activityReaders.set(key, reader);
    return reader.read(run);
  };

  /** This may be out of date for an id that has been used again, so it is good for counting, and not for granting access. */
  async readOwnership(runId: string): Promise<Ownership | undefined> {
    const start = this.#ownerships.has(runId) ? undefined : await readRunStart(this.bus, runId);
    if (start) this.#ownerships.set(runId, ownershipOf(start));
    return this.#ownerships.get(runId);
  }

  /** Statistics come from many logs, so callers who send the same query within a few seconds share one result. */
  readStats(query: StatsQuery, maxRuns: number): Promise<Stats[]> {
    const key = JSON.stringify([query, maxRuns]);
    const cached = this.#stats.get(key);
    if (cached) return cached;
    const pendingStats = readStats(this.bus, query, maxRuns);
    this.#stats.set(key, pendingStats);
    pendingStats.catch(() => this.#stats.delete(key));
    return pendingStats;
  }
}
