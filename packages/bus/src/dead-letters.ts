import { isUtf8 } from "node:buffer";
import { DeadLetter, type Service } from "@tercet/contracts";
import { blobOf, openAll, send } from "./messages.ts";
import { scan } from "./reading.ts";
import { lastToken, subjects } from "./subjects.ts";
import type { StoredMessage, Transport } from "./transport.ts";

export type StoredDeadLetter = DeadLetter & { id: number; service: string };

/** Keeps a message that could not be handled, whole, with the reason. */
export async function bury(
  bus: Transport,
  message: StoredMessage,
  { service, ...why }: { service: Service } & Pick<DeadLetter, "reason" | "run_id" | "task_id">,
): Promise<void> {
  const encoding = isUtf8(message.body) ? "utf8" : "base64";
  const letter: DeadLetter = {
    at: new Date().toISOString(),
    subject: `${bus.namespace}.${message.subject}`,
    ...why,
    headers: message.headers,
    body: Buffer.from(message.body).toString(encoding),
    encoding,
  };
  const id = why.task_id ?? `${message.subject}:${message.sequence}:${message.stored_at_ms}`;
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
