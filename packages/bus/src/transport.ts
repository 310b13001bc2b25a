/** Subjects here lack the namespace: `events.r1` is `tercet.events.r1` on the wire. */
export interface StoredMessage {
  subject: string;
  sequence: number;
  stored_at_ms: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: Uint8Array;
}

/** A queued message, lent to this worker until the lease runs out. */
export interface Delivery extends StoredMessage {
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

/** All that Tercet asks of a broker. The rest of this package is built on it, and knows no NATS. */
export interface Transport {
  readonly namespace: string;
  readonly connected: boolean;
  /** Resolves to the stream sequence once the message is stored. */
  publish(subject: string, body: Uint8Array, options?: PublishOptions): Promise<number>;
  /** What is stored after a sequence, as the stream's leader has it. The subject may hold wildcards. */
  read(subject: string, after?: number): Promise<StoredMessage[]>;
  /** The subject of every message in a stream, newest first. */
  subjectsBackwards(stream: string): AsyncIterable<string>;
  /** What is stored after a sequence, and then what arrives, until the signal aborts. */
  follow(subject: string, after: number, signal: AbortSignal): AsyncIterable<StoredMessage>;
  /** Makes sure that a work queue can be pulled from. */
  prepare(queue: string): Promise<void>;
  /** At most `count` messages. May end early, and ends when the signal aborts. */
  pull(queue: string, count: number, signal: AbortSignal): AsyncIterable<Delivery>;
  putBlob(name: string, data: Uint8Array): Promise<void>;
  getBlob(name: string): Promise<Uint8Array | undefined>;
  close(): Promise<void>;
}

/** The bus did not do what was asked. Trying again later may work. */
export class BusError extends Error {
  override name = "BusError";
}

/** Someone else wrote to the subject first. */
export class ConflictError extends BusError {
  override name = "ConflictError";
}
