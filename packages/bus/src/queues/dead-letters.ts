import { isUtf8 } from "node:buffer";
import { DeadLetter, type Service } from "@tercet/contracts";
import { parseTaskId } from "@tercet/run";
import { ForbiddenError } from "../errors.ts";
import {
  blobNameOf,
  ignoreUnreadable,
  loadFullMessage,
  openMessage,
  sendJson,
  taskIdOfMessage,
} from "../messages/messages.ts";
import { scanMessages } from "../messages/reading.ts";
import { lastToken, subjects } from "../subjects.ts";
import type { StoredMessage, Transport } from "../transport.ts";

export type StoredDeadLetter = DeadLetter & { id: number; service: string };

const DEAD_LETTER_BLOB_OWNER = "@dead";

interface DeadLetterCause {
  service: Service;
  reason: string;
  run_id?: string;
}

/** Keeps a message that could not be handled, whole, with the reason. */
export async function storeDeadLetter(
  bus: Transport,
  original: StoredMessage,
  { service, reason, run_id }: DeadLetterCause,
): Promise<void> {
  // A large body is copied into the letter, because its blob is removed with its run, and the letter may be kept
  // longer.
  const message = await loadFullMessage(bus, original);
  const task_id = taskIdOfMessage(message);
  const encoding = isUtf8(message.body) ? "utf8" : "base64";
  const letter: DeadLetter = {
    at: bus.clock.timestamp(),
    subject: `${bus.namespace}.${message.subject}`,
    reason,
    run_id: run_id ?? parseTaskId(task_id)?.run_id,
    task_id,
    headers: message.headers,
    body: Buffer.from(message.body).toString(encoding),
    encoding,
  };
  const id = `${message.subject}:${message.sequence}:${message.stored_at_ms}`;
  await sendJson(bus, subjects.dead(service), letter, { owner: DEAD_LETTER_BLOB_OWNER, id });
}

/** Oldest first. A letter's id is its sequence. */
export async function* readDeadLetters(bus: Transport, after = 0): AsyncIterable<StoredDeadLetter> {
  for await (const message of scanMessages(bus, subjects.dead("*"), after)) {
    const letter =
      (await openMessage(bus, message, DeadLetter).catch(ignoreUnreadable)) ??
      asUnreadableLetter({ ...message, subject: `${bus.namespace}.${message.subject}` });
    yield { id: message.sequence, service: lastToken(message.subject), ...letter };
  }
}

/** A letter that cannot be read is still listed, so that an operator can drop it. */
function asUnreadableLetter({ subject, stored_at_ms, headers, body }: StoredMessage): DeadLetter {
  const at = new Date(stored_at_ms).toISOString();
  return {
    at,
    subject,
    reason: "This letter cannot be read.",
    headers,
    body: Buffer.from(body).toString("base64"),
    encoding: "base64",
  };
}

export async function discardDeadLetter(bus: Transport, id: number): Promise<void> {
  const message = await bus.readAt(subjects.dead("*"), id);
  if (!message) return;
  await bus.remove(message.subject, id);
  const blob = blobNameOf(message);
  // The writer of the letter could have named any blob, so only a blob that belongs to dead letters is removed.
  if (blob?.startsWith(`${DEAD_LETTER_BLOB_OWNER}/`)) await bus.blobs.remove(blob);
}

/** Throws unless this identity may remove dead letters. It tries to remove a sequence that no letter has. */
export async function requireRightToDiscard(bus: Transport): Promise<void> {
  await bus.remove(subjects.dead("*"), Number.MAX_SAFE_INTEGER).catch((error: unknown) => {
    throw error instanceof ForbiddenError
      ? new ForbiddenError("Only the admin may send or drop dead letters. Set NATS_NKEY to its key.")
      : error;
  });
}
