import { isUtf8 } from "node:buffer";
import type { DeadLetter, Service } from "@tercet/contracts";
import { send } from "./messages.ts";
import { subjects } from "./subjects.ts";
import type { StoredMessage, Transport } from "./transport.ts";

/** Keeps a message that could not be handled, whole, with the reason. */
export async function bury(
  bus: Transport,
  message: StoredMessage,
  { service, reason, run_id }: { service: Service; reason: string; run_id?: string },
): Promise<void> {
  const encoding = isUtf8(message.body) ? "utf8" : "base64";
  const letter: DeadLetter = {
    at: new Date().toISOString(),
    subject: `${bus.namespace}.${message.subject}`,
    reason,
    run_id,
    headers: message.headers,
    body: Buffer.from(message.body).toString(encoding),
    encoding,
  };
  const id = `${message.subject}:${message.sequence}:${message.stored_at_ms}`;
  await send(bus, subjects.dead(service), letter, { owner: "@dead", id });
}
