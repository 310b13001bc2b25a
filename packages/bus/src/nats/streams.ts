import { type ApiError, headers, type Msg, type MsgHdrs, NatsError } from "nats";
import type { PublishOptions, StoredMessage } from "../transport.ts";
import { API_ERROR } from "./errors.ts";
import type { NatsLink } from "./link.ts";

// The calls to JetStream that every run makes dozens of. Subjects here are whole, as they are on the wire.

interface Reply {
  error?: ApiError;
  seq?: number;
  message?: { subject: string; seq: number; time: string; hdrs?: string; data?: string };
}

/** Resolves to the message's sequence. */
export async function publishToStream(
  link: NatsLink,
  subject: string,
  body: Uint8Array | string,
  { headers: given = {}, id, expectedSequence }: PublishOptions = {},
): Promise<number> {
  const sent = toNatsHeaders(given);
  if (id) sent.set("Nats-Msg-Id", id);
  if (expectedSequence !== undefined)
    sent.set("Nats-Expected-Last-Subject-Sequence", String(expectedSequence));
  const { seq, error } = replyIn(await link.requests.send(subject, body, sent));
  if (error || seq === undefined) throw toNatsError(error);
  return seq;
}

export async function fetchStored(
  link: NatsLink,
  stream: string,
  query: { seq: number; next_by_subj?: string },
): Promise<StoredMessage | undefined> {
  const subject = `${link.apiPrefix}.STREAM.MSG.GET.${stream}`;
  const { message, error } = replyIn(await link.requests.send(subject, JSON.stringify(query)));
  if (error?.err_code === API_ERROR.noMessage) return undefined;
  if (!message) throw toNatsError(error);
  return {
    subject: message.subject,
    sequence: message.seq,
    stored_at_ms: Date.parse(message.time),
    headers: headersIn(Buffer.from(message.hdrs ?? "", "base64").toString()),
    body: Buffer.from(message.data ?? "", "base64"),
  };
}

/**
 * Does nothing if the message has already gone. A purge by subject would take fewer calls, but the server then
 * reads every block of the stream, and stores nothing in it meanwhile.
 */
export async function removeStored(link: NatsLink, stream: string, seq: number): Promise<void> {
  const subject = `${link.apiPrefix}.STREAM.MSG.DELETE.${stream}`;
  const { error } = replyIn(await link.requests.send(subject, JSON.stringify({ seq, no_erase: true })));
  // The server's error for a message that has already gone differs with the reason and the version.
  if (error && (await fetchStored(link, stream, { seq }))) throw toNatsError(error);
}

export function toNatsHeaders(given: Record<string, string>): MsgHdrs {
  const made = headers();
  for (const [name, value] of Object.entries(given)) made.append(name, value);
  return made;
}

/** Names are put in lower case, and of two values for one name the first stands. */
export function headersIn(block: string): Record<string, string> {
  // In an object, a name such as `constructor` would seem to be there already.
  const found = new Map<string, string>();
  for (const line of block.split("\r\n").slice(1)) {
    const colon = line.indexOf(":");
    const name = line.slice(0, colon).toLowerCase();
    if (colon > 0 && !found.has(name)) found.set(name, line.slice(colon + 1).trim());
  }
  return Object.fromEntries(found);
}

const replyIn = (message: Msg): Reply => JSON.parse(message.string());

function toNatsError(error: ApiError | undefined): NatsError {
  const refusal = new NatsError(error?.description ?? "the answer was not JetStream's", `${error?.code}`);
  return Object.assign(refusal, { api_error: error });
}
