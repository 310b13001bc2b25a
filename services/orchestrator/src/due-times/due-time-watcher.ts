import { type StoredMessage, sendJson, subjects, type Transport } from "@tercet/bus";
import { readDueMarkerAt, readDueMarkers } from "./due-markers.ts";

const RESEND_TICK_MS = 5_000;
const STALE_ENTRIES_ALLOWED = 1_000;

/**
 * Sends a tick for each run whose due time has come, until its marker is gone. Each marker is read once, so a waiting
 * run costs two numbers in memory and no work.
 */
export class DueTimeWatcher {
  readonly #bus: Transport;
  /** When to send the next tick, by the marker's sequence. */
  readonly #tickTimes = new Map<number, number>();
  #cursor = 0;
  #earliestMs = Infinity;

  constructor(bus: Transport) {
    this.#bus = bus;
  }

  async sendDueTicks(): Promise<void> {
    await this.#readNewMarkers();
    if (this.#bus.clock.now() < this.#earliestMs) return;
    let earliestMs = Infinity;
    for (const [sequence, tickAtMs] of this.#tickTimes) {
      if (tickAtMs <= this.#bus.clock.now()) await this.#sendTick(sequence);
      earliestMs = Math.min(earliestMs, this.#tickTimes.get(sequence) ?? Infinity);
    }
    this.#earliestMs = earliestMs;
  }

  async #readNewMarkers(): Promise<void> {
    const { last_sequence, messages } = await this.#bus.readStreamState(subjects.due("*"));
    // Most requests are answered long before they expire, so their entries would pile up unless the map were rebuilt
    // now and then.
    if (last_sequence < this.#cursor || this.#tickTimes.size > 2 * messages + STALE_ENTRIES_ALLOWED) {
      this.#tickTimes.clear();
      this.#cursor = 0;
    }
    if (last_sequence === this.#cursor) return;
    for await (const { sequence, due_at } of readDueMarkers(this.#bus, { after: this.#cursor })) {
      this.#cursor = sequence;
      if (!due_at) continue;
      this.#tickTimes.set(sequence, Date.parse(due_at));
      this.#earliestMs = Math.min(this.#earliestMs, Date.parse(due_at));
    }
    this.#cursor = Math.max(this.#cursor, last_sequence);
  }

  /**
   * The tick goes through the queue, so that it is delivered again after a crash like any other input. The id lets the
   * server drop the copies that other orchestrators send.
   */
  async #sendTick(sequence: number): Promise<void> {
    const marker = await readDueMarkerAt(this.#bus, sequence);
    if (!marker) return void this.#tickTimes.delete(sequence);
    const { run_id, due_at } = marker;
    const id = `tick.${sequence}.${Math.floor(this.#bus.clock.now() / RESEND_TICK_MS)}`;
    await sendJson(
      this.#bus,
      subjects.command("tick", "orchestrator"),
      { run_id, due_at },
      { owner: run_id, id },
    );
    this.#tickTimes.set(sequence, this.#bus.clock.now() + RESEND_TICK_MS);
  }
}

/**
 * The time that a tick stands for. It is the same on every delivery, so a second delivery finds nothing to do. A tick
 * that is early by the bus's clock gives `undefined`, and is sent again when it is due.
 */
export function timeOfTick(
  { stored_at_ms }: StoredMessage,
  dueAt: string,
  { clock }: Transport,
): string | undefined {
  const dueMs = Date.parse(dueAt);
  // In a cluster, the server that stored it may be a little behind the one whose clock is read.
  const hasCome = dueMs <= Math.max(stored_at_ms, clock.now());
  return hasCome ? new Date(Math.max(stored_at_ms, dueMs)).toISOString() : undefined;
}
