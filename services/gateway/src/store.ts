import { type LoadedRun, loadRun, NO_RUN, type Transport } from "@tercet/bus";
import { readStats, type Stats } from "@tercet/client/internal";
import type { Run } from "@tercet/contracts";
import { LRUCache } from "lru-cache";

const CACHED_RUNS = 500;
/** A run's state grows with its steps. */
const CACHED_STEPS = 20_000;
const STATS_TTL_MS = 15_000;

type StatsQuery = Parameters<typeof readStats>[1];

/** The bus, and what saves reading it twice. A gateway that loses this loses nothing. */
export class Store {
  readonly bus: Transport;
  readonly #runs = new LRUCache<string, LoadedRun>({
    max: CACHED_RUNS,
    maxSize: CACHED_STEPS,
    sizeCalculation: ({ run }) => 1 + (run?.steps.length ?? 0),
  });
  readonly #stats = new LRUCache<string, Promise<Stats[]>>({ max: 32, ttl: STATS_TTL_MS });

  constructor(bus: Transport) {
    this.bus = bus;
  }

  /** Always as the log has it now. The cache only spares it the entries that it has read before. */
  readonly run = async (runId: string): Promise<Run | undefined> => {
    const loaded = await loadRun(this.bus, runId, this.#runs.get(runId) ?? NO_RUN);
    this.#runs.set(runId, loaded.run && loaded);
    return loaded.run;
  };

  /** These read many logs, so everyone who asks the same within a few seconds shares one reading. */
  stats(query: StatsQuery, most: number): Promise<Stats[]> {
    const key = JSON.stringify([query, most]);
    const known = this.#stats.get(key);
    if (known) return known;
    const reading = readStats(this.bus, query, most);
    this.#stats.set(key, reading);
    reading.catch(() => this.#stats.delete(key));
    return reading;
  }
}
