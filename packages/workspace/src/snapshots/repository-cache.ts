import { mkdtemp, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { probeHasExited } from "@tercet/base";
import type { BlobStore } from "@tercet/bus";
import { measureFolders } from "../limits/disk.ts";
import { removeFolder } from "./remove-folder.ts";
import { Repository } from "./repository.ts";

/** How long an unused repository is kept, in case another task of its run arrives. */
const IDLE_MS = 5 * 60_000;
const FOLDER_PREFIX = "tercet-files-";

interface CacheEntry {
  repository: Promise<Repository>;
  users: number;
  idleTimer?: NodeJS.Timeout;
  /** Its size on disk, when that was last measured. */
  bytes: number;
  nextMeasuringAtMs: number;
  hasEnded: boolean;
  stopWatching?(): void;
}

export interface CacheOptions {
  /** The most that the repositories which no task is using may take on disk, with their checkouts and installs. */
  maxIdleBytes?: number;
  /** Calls back when a run has ended. Gives a function that stops watching. */
  watchForEnd?(runId: string, onEnd: () => void): () => void;
}

/** This process's repositories, one for each run. They are only a cache of the snapshots on the bus. */
export class RepositoryCache {
  readonly #blobs: BlobStore;
  readonly #options: CacheOptions;
  /** In order of use, the latest last. */
  readonly #entries = new Map<string, CacheEntry>();
  #trimming = Promise.resolve();

  constructor(blobs: BlobStore, options: CacheOptions = {}) {
    this.#blobs = blobs;
    this.#options = options;
  }

  async use<T>(runId: string, action: (repository: Repository) => Promise<T>): Promise<T> {
    const entry = this.#entries.get(runId) ?? this.#newEntry(runId);
    this.#entries.delete(runId);
    this.#entries.set(runId, entry);
    entry.users++;
    clearTimeout(entry.idleTimer);
    try {
      const repository = await entry.repository.catch((error: unknown) => {
        entry.hasEnded = true;
        throw error;
      });
      return await action(repository);
    } finally {
      if (--entry.users === 0) this.#onIdle(runId, entry);
    }
  }

  #newEntry(runId: string): CacheEntry {
    const entry: CacheEntry = {
      repository: this.#create(runId),
      users: 0,
      bytes: 0,
      nextMeasuringAtMs: -Infinity,
      hasEnded: false,
    };
    entry.stopWatching = this.#options.watchForEnd?.(runId, () => {
      entry.hasEnded = true;
      if (entry.users === 0) this.#onIdle(runId, entry);
    });
    return entry;
  }

  #onIdle(runId: string, entry: CacheEntry): void {
    if (entry.hasEnded) return void this.#deleteRepository(runId, entry);
    entry.idleTimer = setTimeout(() => this.#deleteRepository(runId, entry), IDLE_MS).unref();
    const { maxIdleBytes } = this.#options;
    if (maxIdleBytes !== undefined)
      this.#trimming = this.#trimming.then(() => this.#trim(entry, maxIdleBytes));
  }

  /** Removes the idle repositories that were used longest ago, until the rest fit. */
  async #trim(latest: CacheEntry, maxBytes: number): Promise<void> {
    // Measuring reads every folder, so it is given at most a tenth of the time.
    const startedAtMs = performance.now();
    if (startedAtMs >= latest.nextMeasuringAtMs) {
      latest.bytes = await latest.repository
        .then(({ folder }) => measureFolders([folder]))
        .catch(() => latest.bytes);
      latest.nextMeasuringAtMs = startedAtMs + 10 * (performance.now() - startedAtMs);
    }
    const idle = [...this.#entries].filter(([, { users }]) => users === 0);
    let bytes = idle.reduce((sum, [, entry]) => sum + entry.bytes, 0);
    // The latest stays whatever its size, or a run with a large install would make that again for every task.
    for (const [runId, entry] of idle.slice(0, -1)) {
      if (bytes <= maxBytes) return;
      bytes -= entry.bytes;
      void this.#deleteRepository(runId, entry);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#entries].map(([runId, entry]) => this.#deleteRepository(runId, entry)));
  }

  async #create(runId: string): Promise<Repository> {
    if (this.#entries.size === 0) await removeLeftovers();
    return Repository.create(
      await mkdtemp(join(tmpdir(), `${FOLDER_PREFIX}${process.pid}-`)),
      this.#blobs,
      runId,
    );
  }

  async #deleteRepository(runId: string, entry: CacheEntry): Promise<void> {
    if (this.#entries.get(runId) === entry) this.#entries.delete(runId);
    clearTimeout(entry.idleTimer);
    entry.stopWatching?.();
    await entry.repository.then(({ folder }) => removeFolder(folder)).catch(() => undefined);
  }
}

/**
 * Runs an action with a temporary repository, for a caller such as the CLI that needs a repository only once.
 */
export function withRepository<T>(
  blobs: BlobStore,
  runId: string,
  action: (repository: Repository) => Promise<T>,
) {
  const cache = new RepositoryCache(blobs);
  return cache.use(runId, action).finally(() => cache.close());
}

/** Removes the repositories of processes that were killed before they could clean up. */
async function removeLeftovers(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    if (
      name.startsWith(FOLDER_PREFIX) &&
      probeHasExited(Number.parseInt(name.slice(FOLDER_PREFIX.length), 10))
    )
      await removeFolder(join(tmpdir(), name)).catch(() => undefined);
  }
}
