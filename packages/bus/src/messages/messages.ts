import { checkStoredValue, tryParseJson } from "@tercet/base";
import { FORMAT_VERSION, NEWEST_FORMAT_VERSION } from "@tercet/contracts";
import type * as z from "zod";
import { UnreadableError } from "../errors.ts";
import type { PublishOptions, StoredMessage, Transport } from "../transport.ts";
import { getBlob, putBlob } from "./blobs.ts";

const FORMAT_HEADER = "Tercet-Format";
const TASK_HEADER = "Tercet-Task";
const BLOB_HEADER = "Tercet-Blob";

export const FORMAT_HEADERS = { [FORMAT_HEADER]: String(FORMAT_VERSION) };

/** Well under the server's default payload limit of 1 MiB. */
const MAX_INLINE_BYTES = 256 * 1024;

/** A later version of Tercet wrote the message, and only such a version can read it. */
export class NewerFormatError extends Error {
  override name = "NewerFormatError";
}

export interface SendOptions extends PublishOptions {
  /** The run, or other owner, under whose name a large body is kept. */
  owner: string;
  task_id?: string;
  /** The oldest format whose readers can read the message, if that is not the first. */
  format?: number;
}

export function encodeJson(
  value: unknown,
  { headers, task_id, format = FORMAT_VERSION }: Omit<SendOptions, "owner">,
): Pick<StoredMessage, "body" | "headers"> {
  return {
    body: Buffer.from(JSON.stringify(value)),
    headers: { ...headers, ...(task_id && { [TASK_HEADER]: task_id }), [FORMAT_HEADER]: String(format) },
  };
}

export function sendJson(
  bus: Transport,
  subject: string,
  value: unknown,
  options: SendOptions,
): Promise<number> {
  const { body, headers } = encodeJson(value, options);
  return sendBytes(bus, subject, body, { ...options, headers });
}

export const inlineLimitOf = (bus: Transport) => Math.floor(Math.min(MAX_INLINE_BYTES, bus.maxPayload / 2));

/** A large body goes to the object store, and travels as its SHA-256. */
export async function sendBytes(bus: Transport, subject: string, body: Uint8Array, options: SendOptions) {
  if (body.length <= inlineLimitOf(bus)) return bus.publish(subject, body, options);
  const name = await putBlob(bus.blobs, options.owner, body);
  const stub = Buffer.from(JSON.stringify({ blob: name, bytes: body.length }));
  return bus.publish(subject, stub, { ...options, headers: { ...options.headers, [BLOB_HEADER]: name } });
}

export function blobNameOf(message: StoredMessage): string | undefined {
  return message.headers[BLOB_HEADER.toLowerCase()];
}

/** The task id of a task or a report. It is in a header, so it is known even when the body cannot be read. */
export function taskIdOfMessage(message: StoredMessage): string | undefined {
  return message.headers[TASK_HEADER.toLowerCase()];
}

/** The message with its real body, if that is in the object store and can be had. */
export async function loadFullMessage(bus: Transport, message: StoredMessage): Promise<StoredMessage> {
  const name = blobNameOf(message);
  const body = name && (await bus.blobs.get(name));
  const { [BLOB_HEADER.toLowerCase()]: _blob, ...headers } = message.headers;
  return body ? { ...message, headers, body } : message;
}

export function hasFormat(message: Pick<StoredMessage, "headers">): boolean {
  return FORMAT_HEADER.toLowerCase() in message.headers;
}

export function ignoreUnreadable(error: unknown): undefined {
  if (error instanceof UnreadableError || error instanceof NewerFormatError) return undefined;
  throw error;
}

/**
 * Recognises a reply from the server itself. Any client that may send the server a request can have the reply stored
 * on one of Tercet's subjects.
 */
export function isServerReply(message: StoredMessage): boolean {
  const start = Buffer.from(message.body.subarray(0, 200)).toString();
  return (
    !hasFormat(message) &&
    /^\{("type":"io\.nats\.|"error":\{"code":|"stream":"[^"]*", ?("domain":"[^"]*", ?)?"seq":\d)/.test(start)
  );
}

export async function openMessage<T>(
  bus: Transport,
  message: StoredMessage,
  schema: z.ZodType<T>,
): Promise<T> {
  const format = Number(message.headers[FORMAT_HEADER.toLowerCase()]);
  if (!Number.isInteger(format)) {
    throw new UnreadableError(`The message needs the header "${FORMAT_HEADER}: ${FORMAT_VERSION}".`);
  }
  if (format > NEWEST_FORMAT_VERSION) {
    throw new NewerFormatError(`${message.subject} holds a message in format ${format}. Upgrade Tercet.`);
  }
  const blob = blobNameOf(message);
  const body = blob === undefined ? message.body : await getBlob(bus.blobs, blob);
  const value = tryParseJson(new TextDecoder().decode(body));
  if (value === undefined) throw new UnreadableError(`A message on ${message.subject} is not JSON.`);
  const checked = checkStoredValue(schema, value);
  if (checked.ok) return checked.value;
  throw new UnreadableError(`A message on ${message.subject} is not valid: ${checked.problems.join("; ")}`);
}

/** Opens each message that Tercet wrote, and steps over the others. */
export function openMessages<T>(
  bus: Transport,
  messages: StoredMessage[],
  schema: z.ZodType<T>,
): Promise<T[]> {
  return Promise.all(messages.filter(hasFormat).map((message) => openMessage(bus, message, schema)));
}
