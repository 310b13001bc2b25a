import { Stop } from "@tercet/contracts";
import { follow } from "./following.ts";
import { openAll, send } from "./messages.ts";
import { ignoreBusError, read } from "./reading.ts";
import { lastToken, subjects } from "./subjects.ts";
import { pause } from "./timing.ts";
import type { Transport } from "./transport.ts";

const RETRY_MS = 250;

export class StoppedError extends Error {
  override name = "StoppedError";
  override message = "The run was stopped.";
}

export async function publishStop(bus: Transport, runId: string, reason: string): Promise<void> {
  await send(bus, subjects.stop(runId), { reason }, { owner: runId });
}

/** Tells a worker's tasks when their runs are stopped. Listening makes that quick, and `check` makes it sure. */
export class Stops {
  readonly #bus: Transport;
  readonly #watchers = new Set<{ runId: string; onStop(): void }>();

  constructor(bus: Transport) {
    this.#bus = bus;
  }

  /** Gives a function that stops watching. */
  watch(runId: string, onStop: () => void): () => void {
    const watcher = { runId, onStop };
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Asks the stream's leader whether a run is stopped, and tells its watchers if so. */
  async check(runId: string): Promise<boolean> {
    const stops = await openAll(this.#bus, await read(this.#bus, subjects.stop(runId)), Stop);
    if (stops.length === 0) return false;
    for (const watcher of this.#watchers) if (watcher.runId === runId) watcher.onStop();
    return true;
  }

  async listen(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await pause(RETRY_MS, signal)) await this.#follow(signal).catch(ignoreBusError);
  }

  async #follow(signal: AbortSignal): Promise<void> {
    const inHand = () => new Set([...this.#watchers].map(({ runId }) => runId));
    const { last_sequence } = await this.#bus.stateOf(subjects.stop("*"));
    for (const runId of inHand()) await this.check(runId);
    for await (const { subject } of follow(this.#bus, subjects.stop("*"), last_sequence, signal)) {
      if (inHand().has(lastToken(subject))) await this.check(lastToken(subject));
    }
  }
}
