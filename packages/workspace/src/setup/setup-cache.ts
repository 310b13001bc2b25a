import { whenAborted } from "@tercet/base";
import type { Repository } from "../snapshots/repository.ts";
import type { SetupOutput } from "./run-setup.ts";

/** Each output holds a whole install, and the critic makes one for every version of the files that it judges. */
const MOST_KEPT = 4;

interface CacheEntry {
  /** Resolves to `undefined` if the task that started the command was stopped. */
  output: Promise<SetupOutput | undefined>;
  isFinished: boolean;
  users: number;
}

const cachesByRepository = new WeakMap<Repository, SetupCache>();

/** The outputs of one run's setup on this worker. Runs share none, because one run could then plant code in another. */
export class SetupCache {
  /** In order of use, the latest last. */
  readonly #entries = new Map<string, CacheEntry>();

  static of(repository: Repository): SetupCache {
    const cache = cachesByRepository.get(repository) ?? new SetupCache();
    cachesByRepository.set(repository, cache);
    return cache;
  }

  /**
   * Runs an action on the output that has this key. Tasks share one run of the command. If the task that started the
   * command is stopped, another task starts it again.
   */
  async use<T>(
    key: string,
    { run, signal }: { run(): Promise<SetupOutput>; signal: AbortSignal },
    action: (output: SetupOutput) => Promise<T>,
  ): Promise<T> {
    for (;;) {
      const sharedEntry = this.#entries.get(key);
      const entry = sharedEntry ?? this.#start(key, run, signal);
      const result = await this.#hold(key, entry, async () => {
        const output = await (sharedEntry ? Promise.race([entry.output, whenAborted(signal)]) : entry.output);
        signal.throwIfAborted();
        return output ? { value: await action(output) } : undefined;
      });
      if (result) return result.value;
    }
  }

  async useIfFinished(key: string, action: (output: SetupOutput) => Promise<void>): Promise<void> {
    const entry = this.#entries.get(key);
    if (!entry?.isFinished) return;
    await this.#hold(key, entry, async () => {
      const output = await entry.output;
      if (output) await action(output);
    });
  }

  #start(key: string, run: () => Promise<SetupOutput>, signal: AbortSignal): CacheEntry {
    const output = run().then(
      (finished) => {
        entry.isFinished = true;
        return finished;
      },
      (error: unknown) => {
        this.#entries.delete(key);
        if (signal.aborted) return undefined;
        throw error;
      },
    );
    const entry: CacheEntry = { output, isFinished: false, users: 0 };
    return entry;
  }

  async #hold<T>(key: string, entry: CacheEntry, action: () => Promise<T>): Promise<T> {
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    entry.users++;
    try {
      return await action();
    } finally {
      entry.users--;
      await this.#removeOldest();
    }
  }

  async #removeOldest(): Promise<void> {
    const unused = [...this.#entries].slice(0, -MOST_KEPT).filter(([, { users }]) => users === 0);
    for (const [key] of unused) this.#entries.delete(key);
    for (const [, { output }] of unused) await (await output)?.checkout.remove();
  }
}
