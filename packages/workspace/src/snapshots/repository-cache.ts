import { mkdtemp, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BlobStore } from "@tercet/bus";
import { removeFolder } from "./checkout.ts";
import { Repository } from "./repository.ts";

/** How long an unused repository is kept, in case another task of its run arrives. */
const IDLE_MS = 5 * 60_000;
const FOLDER_PREFIX = "tercet-files-";

interface CacheEntry {
  repository: Promise<Repository>;
  users: number;
  idleTimer?: NodeJS.Timeout;
}

/** This process's repositories, one for each run. They are only a cache of the snapshots on the bus. */
export class RepositoryCache {
  readonly #blobs: BlobStore;
  readonly #entries = new Map<string, CacheEntry>();

  constructor(blobs: BlobStore) {
    this.#blobs = blobs;
  }

  async use<T>(runId: string, action: (repository: Repository) => Promise<T>): Promise<T> {
    const entry = this.#entries.get(runId) ?? { repository: this.#create(runId), users: 0 };
    this.#entries.set(runId, entry);
    entry.users++;
    clearTimeout(entry.idleTimer);
    try {
      const repository = await entry.repository.catch((error: unknown) => {
        this.#entries.delete(runId);
        throw error;
      });
      return await action(repository);
    } finally {
      if (--entry.users === 0)
        entry.idleTimer = setTimeout(() => this.#deleteRepository(runId, entry), IDLE_MS).unref();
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
    if (name.startsWith(FOLDER_PREFIX) && hasExited(Number.parseInt(name.slice(FOLDER_PREFIX.length), 10)))
      await removeFolder(join(tmpdir(), name)).catch(() => undefined);
  }
}

function hasExited(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && "code" in error && error.code === "ESRCH";
  }
}
