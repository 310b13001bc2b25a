import {
  ignoreUnreadable,
  openMessages,
  type StoredMessage,
  scanMessages,
  subjects,
  type Transport,
} from "@tercet/bus";
import { WriteClaim } from "@tercet/contracts";

/** Removes each claim whose run has been removed and whose window, if it has one, is over. */
export class ClaimSweeper {
  readonly #bus: Transport;
  #cursor = 0;
  /** The claims that are older than the retention and still needed: when to look again, by sequence. */
  readonly #kept = new Map<number, number>();

  constructor(bus: Transport) {
    this.#bus = bus;
  }

  async sweep(cutoffMs: number, signal: AbortSignal): Promise<void> {
    for (const [sequence, lookAtMs] of [...this.#kept]) {
      if (signal.aborted || lookAtMs > this.#bus.clock.now()) continue;
      const message = await this.#bus.readAt(subjects.claims("*"), sequence);
      if (message) await this.#removeUnlessNeeded(message);
      else this.#kept.delete(sequence);
    }
    for await (const message of scanMessages(this.#bus, subjects.claims("*"), this.#cursor)) {
      if (message.stored_at_ms > cutoffMs || signal.aborted) break;
      await this.#removeUnlessNeeded(message);
      this.#cursor = message.sequence;
    }
  }

  async #removeUnlessNeeded(message: StoredMessage): Promise<void> {
    const bus = this.#bus;
    const { subject, sequence } = message;
    const opened = await openMessages(bus, [message], WriteClaim).catch(ignoreUnreadable);
    // A claim that cannot be read may be from a later version, and is kept.
    if (!opened) return;
    const [claim] = opened;
    const expiresAtMs = claim?.expires_at ? Date.parse(claim.expires_at) : 0;
    const isNeeded =
      expiresAtMs > bus.clock.now() ||
      (claim && (await bus.readNext(subjects.events(claim.run_id), 0))) ||
      // If a subject's newest message goes before the others, nats-server 2.10 may take the subject for empty.
      ((await bus.readNext(subject, 0))?.sequence ?? sequence) < sequence;
    if (isNeeded) return void this.#kept.set(sequence, expiresAtMs);
    await bus.remove(subject, sequence);
    this.#kept.delete(sequence);
  }
}
