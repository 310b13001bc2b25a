import { sleep } from "@tercet/base";
import { StopMarker } from "@tercet/contracts";
import { ignoreBusError } from "../errors.ts";
import { followMessages } from "../messages/following.ts";
import { openMessages } from "../messages/messages.ts";
import { readMessages } from "../messages/reading.ts";
import { lastToken, subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";

const RETRY_MS = 250;

export class RunStoppedError extends Error {
  override name = "RunStoppedError";
  override message = "The run was stopped.";
}

export async function readStopMarkers(bus: Transport, runId: string) {
  const markers = [];
  for (const message of await readMessages(bus, subjects.stop(runId)))
    for (const marker of await openMessages(bus, [message], StopMarker))
      markers.push({ ...marker, sequence: message.sequence, stored_at_ms: message.stored_at_ms });
  return markers;
}

/** Tells a worker's tasks when their runs are stopped. Listening makes that quick, and `probeStopped` makes it sure. */
export class StopWatcher {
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
  async probeStopped(runId: string): Promise<boolean> {
    return (await this.probe(runId)).isStopped;
  }

  /** As `probeStopped`, and also gives the ids of the messages that the run has been told, and when a run of its id was last erased. */
  async probe(runId: string): Promise<{ isStopped: boolean; messageIds: string[]; erasedAt?: string }> {
    const markers = await readStopMarkers(this.#bus, runId);
    const isStopped = markers.some(({ message_id, erased_at }) => !message_id && !erased_at);
    if (isStopped) for (const watcher of this.#watchers) if (watcher.runId === runId) watcher.onStop();
    return {
      isStopped,
      messageIds: markers.flatMap(({ message_id }) => message_id ?? []),
      erasedAt: markers.findLast(({ erased_at }) => erased_at)?.erased_at,
    };
  }

  async listen(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await sleep(RETRY_MS, signal)) await this.#follow(signal).catch(ignoreBusError);
  }

  async #follow(signal: AbortSignal): Promise<void> {
    const watchedRunIds = () => new Set([...this.#watchers].map(({ runId }) => runId));
    const { last_sequence } = await this.#bus.readStreamState(subjects.stop("*"));
    for (const runId of watchedRunIds()) await this.probeStopped(runId);
    for await (const { subject } of followMessages(this.#bus, subjects.stop("*"), last_sequence, signal)) {
      if (watchedRunIds().has(lastToken(subject))) await this.probeStopped(lastToken(subject));
    }
  }
}
