import { sleep } from "@tercet/base";
import { StopMarker } from "@tercet/contracts";
import { ignoreBusError } from "../errors.ts";
import { followMessages } from "../messages/following.ts";
import { openMessages } from "../messages/messages.ts";
import { readMessages } from "../messages/reading.ts";
import { lastToken, subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";

const RETRY_MS = 250;
const REMEMBERED_RUNS = 10_000;
/** In a cluster, a run's start may have been read from another server's clock. */
const CLOCK_SLACK_MS = 1_000;

/** What a run's stop markers say. */
export interface Stops {
  isStopped: boolean;
  /** Of the messages that the run has been told. */
  messageIds: string[];
  /** When a run of this id was last erased. */
  erasedAt?: string;
}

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

  /** While it listens: every run that has been given a marker since a time. */
  #heard: { runIds: Set<string>; sinceMs: number; reconnections: number } | undefined;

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

  /**
   * As `probe`, but it takes no request for a run that has been listened for since it started, and never heard of. A
   * marker that is on its way may be missed, so this must not clear a write.
   */
  async recall(runId: string, runStartedAt: string | undefined): Promise<Stops> {
    if (this.#bus.status !== "connected") return this.probe(runId);
    if (this.#heard && this.#heard.reconnections !== this.#bus.reconnections) this.#hearAfresh();
    const isUnmarked =
      this.#heard &&
      Date.parse(runStartedAt ?? "") > this.#heard.sinceMs + CLOCK_SLACK_MS &&
      !this.#heard.runIds.has(runId);
    return isUnmarked ? { isStopped: false, messageIds: [] } : this.probe(runId);
  }

  /** As `probeStopped`, with all that the markers say. */
  async probe(runId: string): Promise<Stops> {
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
    await this.#bus.clock.sync();
    const watchedRunIds = () => new Set([...this.#watchers].map(({ runId }) => runId));
    // A marker is heard before anything that was published after it, whereas reading it takes a moment.
    const stopListening = await this.#bus.listen(subjects.stop("*"), ({ subject }) => this.#hear(subject));
    try {
      const { last_sequence } = await this.#bus.readStreamState(subjects.stop("*"));
      this.#hearAfresh();
      for (const runId of watchedRunIds()) await this.probeStopped(runId);
      for await (const { subject } of followMessages(this.#bus, subjects.stop("*"), last_sequence, signal)) {
        this.#hear(subject);
        if (watchedRunIds().has(lastToken(subject))) await this.probeStopped(lastToken(subject));
      }
    } finally {
      this.#heard = undefined;
      stopListening();
    }
  }

  #hear(subject: string): void {
    if (this.#heard?.runIds.size === REMEMBERED_RUNS) this.#hearAfresh();
    this.#heard?.runIds.add(lastToken(subject));
  }

  #hearAfresh(): void {
    const { clock, reconnections } = this.#bus;
    this.#heard = { runIds: new Set(), sinceMs: clock.now(), reconnections };
  }
}
