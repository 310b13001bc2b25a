import { WriteClaim } from "@tercet/contracts";
import { ignoreUnreadable, openAll, send } from "./messages.ts";
import { read, scan } from "./reading.ts";
import { subjects } from "./subjects.ts";
import { ConflictError, type StoredMessage, type Transport } from "./transport.ts";

export type StoredClaim = WriteClaim & Pick<StoredMessage, "sequence" | "stored_at_ms">;

/** Every claim on a hash, the oldest first, and the sequence that a new claim must follow. */
export async function readClaims(
  bus: Transport,
  hash: string,
): Promise<{ claims: StoredClaim[]; last_sequence: number }> {
  const messages = await read(bus, subjects.claims(hash));
  const claims: StoredClaim[] = [];
  for (const message of messages) {
    const { sequence, stored_at_ms } = message;
    for (const claim of await openAll(bus, [message], WriteClaim))
      claims.push({ ...claim, sequence, stored_at_ms });
  }
  return { claims, last_sequence: messages.at(-1)?.sequence ?? 0 };
}

/** Resolves to false if another claim has been stored since they were read. */
export async function appendClaim(
  bus: Transport,
  claim: WriteClaim,
  { hash, last_sequence }: { hash: string; last_sequence: number },
): Promise<boolean> {
  try {
    await send(bus, subjects.claims(hash), claim, { owner: claim.run_id, expectedSequence: last_sequence });
    return true;
  } catch (error) {
    if (error instanceof ConflictError) return false;
    throw error;
  }
}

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
      const message = await this.#bus.at(subjects.claims("*"), sequence);
      if (message) await this.#removeUnlessNeeded(message);
      else this.#kept.delete(sequence);
    }
    for await (const message of scan(this.#bus, subjects.claims("*"), this.#cursor)) {
      if (message.stored_at_ms > cutoffMs || signal.aborted) break;
      await this.#removeUnlessNeeded(message);
      this.#cursor = message.sequence;
    }
  }

  async #removeUnlessNeeded(message: StoredMessage): Promise<void> {
    const bus = this.#bus;
    const { subject, sequence } = message;
    const opened = await openAll(bus, [message], WriteClaim).catch(ignoreUnreadable);
    // One that cannot be read may be a later version's.
    if (!opened) return;
    const [claim] = opened;
    const expiresAtMs = claim?.expires_at ? Date.parse(claim.expires_at) : 0;
    const isNeeded =
      expiresAtMs > bus.clock.now() ||
      (claim && (await bus.next(subjects.events(claim.run_id), 0))) ||
      // If a subject's newest message goes before the others, nats-server 2.10 may take the subject for empty.
      ((await bus.next(subject, 0))?.sequence ?? sequence) < sequence;
    if (isNeeded) return void this.#kept.set(sequence, expiresAtMs);
    await bus.remove(subject, sequence);
    this.#kept.delete(sequence);
  }
}
