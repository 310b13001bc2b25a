import type { BusClock } from "./clock.ts";

/** Subjects here lack the namespace: `events.r1` is `tercet.events.r1` on the wire. */
export interface StoredMessage {
  /** Empty if it is from outside the namespace. */
  subject: string;
  sequence: number;
  stored_at_ms: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: Uint8Array;
}

/** A queued message, lent to this worker until the lease runs out. */
export interface Delivery extends StoredMessage {
  /** Counts from 1, and starts again if the consumer is made anew. It says nothing about the work. */
  deliveries: number;
  lease_ms: number;
  extend(): void;
  acknowledge(): void;
  handBack(delayMs: number): void;
}

export interface PublishOptions {
  headers?: Record<string, string>;
  /** Lets the server drop a second copy. It saves work, and is never the guarantee. */
  id?: string;
  /** Store only if this is the subject's last sequence; 0 for a new subject. Never combine with `id`. */
  expectedSequence?: number;
}

export interface StreamState {
  first_sequence: number;
  last_sequence: number;
  messages: number;
  /** At, or all but at, a limit that an operator has set. */
  full: boolean;
}

export interface BlobStore {
  put(name: string, data: Uint8Array): Promise<void>;
  get(name: string): Promise<Uint8Array | undefined>;
  list(): Promise<{ name: string; stored_at_ms: number }[]>;
  remove(name: string): Promise<void>;
}

/**
 * All that Tercet asks of a broker. The rest of this package is built on it, and knows no NATS.
 * Every read is answered by the stream's leader. A write that fails may still have been stored.
 */
export interface Transport {
  readonly namespace: string;
  readonly status: "connected" | "reconnecting" | "closed";
  readonly maxPayload: number;
  readonly blobs: BlobStore;
  readonly clock: BusClock;
  /** Resolves to the stream sequence once the message is stored. */
  publish(subject: string, body: Uint8Array, options?: PublishOptions): Promise<number>;
  /** The first message after a sequence. The subject may hold wildcards. */
  next(subject: string, after: number): Promise<StoredMessage | undefined>;
  /** The message at a sequence of the subject's stream. */
  at(subject: string, sequence: number): Promise<StoredMessage | undefined>;
  stateOf(subject: string): Promise<StreamState>;
  /** How many messages each subject holds. */
  counts(filter: string): Promise<Map<string, number>>;
  /** How many of a work queue's messages are lent to workers. */
  inHand(queue: string): Promise<number>;
  /** A hint that something may have been stored. Gives a function that stops listening. */
  onPublish(subject: string, hint: () => void): () => void;
  /** Tells of a fault that no call fails with, such as an acknowledgement that the broker denied. */
  onWarning(listener: (text: string) => void): void;
  /** Does nothing if the message has already gone. */
  remove(subject: string, sequence: number): Promise<void>;
  /** Makes sure that a work queue can be pulled from, creating whatever is missing. */
  prepare(queue: string): Promise<void>;
  /** At most `count` messages. May end early. After the signal aborts it gives only what was on its way. */
  pull(queue: string, count: number, signal: AbortSignal): AsyncIterable<Delivery>;
  close(): Promise<void>;
}

/** The bus did not do what was asked, or did not say so. Trying again later may work. */
export class BusError extends Error {
  override name = "BusError";
}

/** Someone else wrote to the subject first. */
export class ConflictError extends BusError {
  override name = "ConflictError";
}

/** The identity that this process connected with may not do that. Trying again will not help. */
export class ForbiddenError extends BusError {
  override name = "ForbiddenError";
}

/** There is no room. Nothing that was stored is dropped to make any. */
export class FullError extends BusError {
  override name = "FullError";

  constructor(cause: string, remedy = 'Give NATS more storage, or shorten "retention" in the config.') {
    super(`The bus is full (${cause}). ${remedy}`);
  }
}

/** The message will never make sense, however often it is read. */
export class UnreadableError extends Error {
  override name = "UnreadableError";
}
