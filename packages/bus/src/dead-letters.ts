import { isUtf8 } from "node:buffer";
import { DeadLetter, parseTaskId, type Service } from "@tercet/contracts";
import { blobOf, openAll, send, taskOf, unpacked } from "./messages.ts";
import { scan } from "./reading.ts";
import { lastToken, subjects } from "./subjects.ts";
import type { StoredMessage, Transport } from "./transport.ts";

export type StoredDeadLetter = DeadLetter & { id: number; service: string };

interface Burial {
  service: Service;
  reason: string;
  run_id?: string;
}

/** Keeps a message that could not be handled, whole, with the reason. */
export async function bury(
  bus: Transport,
  original: StoredMessage,
  { service, reason, run_id }: Burial,
): Promise<void> {
  // A blob goes with its run, and the letter may outlive that.
  const message = await unpacked(bus, original);
  const task_id = taskOf(message);
  const encoding = isUtf8(message.body) ? "utf8" : "base64";
  const letter: DeadLetter = {
    at: new Date().toISOString(),
    subject: `${bus.namespace}.${message.subject}`,
    reason,
    run_id: run_id ?? parseTaskId(task_id)?.run_id,
    task_id,
    headers: message.headers,
    body: Buffer.from(message.body).toString(encoding),
    encoding,
  };
  const id = `${message.subject}:${message.sequence}:${message.stored_at_ms}`;
  await send(bus, subjects.dead(service), letter, { owner: "@dead", id });
}

/** Oldest first. A letter's id is its sequence. */
export async function* deadLetters(bus: Transport, after = 0): AsyncIterable<StoredDeadLetter> {
  for await (const message of scan(bus, subjects.dead("*"), after)) {
    for (const letter of await openAll(bus, [message], DeadLetter)) {
      yield { id: message.sequence, service: lastToken(message.subject), ...letter };
    }
  }
}

export async function discardDeadLetter(bus: Transport, id: number): Promise<void> {
  const message = await bus.at(subjects.dead("*"), id);
  if (!message) return;
  await bus.remove(message.subject, id);
  const blob = blobOf(message);
  if (blob) await bus.blobs.remove(blob);
}
