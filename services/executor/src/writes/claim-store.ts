import {
  ConflictError,
  openMessages,
  readMessages,
  type StoredMessage,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import { WriteClaim } from "@tercet/contracts";

export type StoredClaim = WriteClaim & Pick<StoredMessage, "sequence" | "stored_at_ms">;

/** Every claim on a hash, the oldest first, and the sequence that a new claim must follow. */
export async function readClaims(
  bus: Transport,
  hash: string,
): Promise<{ claims: StoredClaim[]; last_sequence: number }> {
  const messages = await readMessages(bus, subjects.claims(hash));
  const claims: StoredClaim[] = [];
  for (const message of messages) {
    const { sequence, stored_at_ms } = message;
    for (const claim of await openMessages(bus, [message], WriteClaim))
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
    await sendJson(bus, subjects.claims(hash), claim, {
      owner: claim.run_id,
      expectedSequence: last_sequence,
    });
    return true;
  } catch (error) {
    if (error instanceof ConflictError) return false;
    throw error;
  }
}
