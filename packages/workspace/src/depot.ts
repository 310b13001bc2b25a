import { mkdtemp, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BlobStore } from "@tercet/bus";
import { removeFolder } from "./checkout.ts";
import { Repository } from "./repository.ts";

/** How long a run's repository waits for its next task. */
const IDLE_MS = 5 * 60_000;
const PREFIX = "tercet-files-";

interface Held {
  repository: Promise<Repository>;
  users: number;
  timer?: NodeJS.Timeout;
}

/** This process's repositories, one for each run. They are only a cache of what the bus holds. */
export class Depot {
  readonly #blobs: BlobStore;
  readonly #held = new Map<string, Held>();

  constructor(blobs: BlobStore) {
    this.#blobs = blobs;
  }

  async use<T>(runId: string, act: (repository: Repository) => Promise<T>): Promise<T> {
    const held = this.#held.get(runId) ?? { repository: this.#create(runId), users: 0 };
    this.#held.set(runId, held);
    held.users++;
    clearTimeout(held.timer);
    try {
      const repository = await held.repository.catch((error: unknown) => {
        this.#held.delete(runId);
        throw error;
      });
      return await act(repository);
    } finally {
      if (--held.users === 0) held.timer = setTimeout(() => this.#drop(runId, held), IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#held].map(([runId, held]) => this.#drop(runId, held)));
  }

  async #create(runId: string): Promise<Repository> {
    if (this.#held.size === 0) await removeLeftovers();
    return Repository.create(await mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`)), this.#blobs, runId);
  }

  async #drop(runId: string, held: Held): Promise<void> {
    if (this.#held.get(runId) === held) this.#held.delete(runId);
    await held.repository.then(({ folder }) => removeFolder(folder)).catch(() => undefined);
  }
}

/** For a command, which needs a repository once. */
export function withRepository<T>(
  blobs: BlobStore,
  runId: string,
  act: (repository: Repository) => Promise<T>,
) {
  const depot = new Depot(blobs);
  return depot.use(runId, act).finally(() => depot.close());
}

/** Those of processes that were killed. */
async function removeLeftovers(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    if (name.startsWith(PREFIX) && isGone(Number.parseInt(name.slice(PREFIX.length), 10)))
      await removeFolder(join(tmpdir(), name)).catch(() => undefined);
  }
}

function isGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && "code" in error && error.code === "ESRCH";
  }
}
