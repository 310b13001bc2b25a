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

export interface LiveMessage extends Pick<StoredMessage, "subject" | "headers" | "body"> {
  /** Does nothing unless the message is a request. */
  answer(text: string): void;
}

/** A queued message that this worker has until its lease runs out, after which the server delivers it again. */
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

export interface SweptBlobStore extends BlobStore {
  /** Removes the chunks that a killed writer has left, and any that belong to these owners and to no whole blob. */
  removeUnfinished(options: { nowMs: number; owners?: Set<string> }): Promise<void>;
}

/** Where a worker gets its messages. */
export interface QueueSource {
  /** Makes sure that a work queue can be pulled from, creating whatever is missing. */
  prepare(queue: string): Promise<void>;
  /** At most `count` messages. May end early. After the signal aborts it gives only what was on its way. */
  pull(queue: string, count: number, signal: AbortSignal): AsyncIterable<Delivery>;
}

/**
 * All that Tercet asks of a broker. The rest of this package is built on it, and knows no NATS.
 * Every read is answered by the stream's leader. A write that fails may still have been stored.
 */
export interface Transport extends QueueSource {
  readonly namespace: string;
  readonly status: "connected" | "reconnecting" | "closed";
  /** How often the connection has been lost. What was broadcast meanwhile was not heard. */
  readonly reconnections: number;
  readonly maxPayload: number;
  /** Set for a submitter's key, which may read no stream. */
  readonly isSubmitOnly?: boolean;
  readonly blobs: SweptBlobStore;
  readonly clock: BusClock;
  /** Resolves to the stream sequence once the message is stored. */
  publish(subject: string, body: Uint8Array, options?: PublishOptions): Promise<number>;
  /** The first message after a sequence. The subject may hold wildcards. */
  readNext(subject: string, after: number): Promise<StoredMessage | undefined>;
  /** The message at a sequence of the subject's stream. */
  readAt(subject: string, sequence: number): Promise<StoredMessage | undefined>;
  readStreamState(subject: string): Promise<StreamState>;
  /** How many messages each subject holds. */
  countBySubject(filter: string): Promise<Map<string, number>>;
  /** How many of a work queue's messages have been delivered to workers, and not yet acknowledged. */
  countDelivered(queue: string): Promise<number>;
  /** A hint that something may have been stored. Gives a function that stops listening. */
  onPublish(subject: string, hint: () => void): () => void;
  /** Sends a message that is not stored, to whoever is listening now. */
  broadcast(subject: string, body: Uint8Array, headers: Record<string, string>): Promise<void>;
  /** Sends a message that is not stored, and resolves to a listener's answer. Rejects if none comes in time. */
  request(
    subject: string,
    body: Uint8Array,
    options: { headers: Record<string, string>; timeoutMs: number },
  ): Promise<string>;
  /** Resolves, once the broker knows of the listener, to a function that stops listening. */
  listen(subject: string, onMessage: (message: LiveMessage) => void): Promise<() => void>;
  /** Tells of a fault that no call fails with, such as an acknowledgement that the broker denied. */
  onWarning(listener: (text: string) => void): void;
  /** Does nothing if the message has already gone. */
  remove(subject: string, sequence: number): Promise<void>;
  close(): Promise<void>;
}
