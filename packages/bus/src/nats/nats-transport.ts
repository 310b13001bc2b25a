import { messageOf } from "@tercet/contracts";
import {
  type Consumer,
  type ConsumerMessages,
  ErrorCode,
  Events,
  headers,
  type JetStreamClient,
  type JetStreamManager,
  type JsMsg,
  type MsgHdrs,
  type NatsConnection,
  NatsError,
  type ObjectStore,
  type StoredMsg,
} from "nats";
import {
  BusError,
  ConflictError,
  type Delivery,
  type PublishOptions,
  type StoredMessage,
  type Transport,
} from "../transport.ts";
import {
  API_ERROR,
  consumerName,
  ensureConsumer,
  ensureStreams,
  isApiError,
  streamName,
} from "./topology.ts";

const PULL_EXPIRY_MS = 10_000;
const BACKWARDS_PAGE = 64;

export class NatsTransport implements Transport {
  readonly namespace: string;
  connected = true;
  readonly #connection: NatsConnection;
  readonly #manager: JetStreamManager;
  readonly #jetstream: JetStreamClient;
  readonly #leaseMs: number;
  readonly #queues = new Map<string, { consumer: Consumer; leaseMs: number }>();
  #blobs: ObjectStore | undefined;

  constructor(connection: NatsConnection, manager: JetStreamManager, { namespace = "", leaseMs = 0 }) {
    this.namespace = namespace;
    this.#connection = connection;
    this.#manager = manager;
    this.#jetstream = connection.jetstream();
    this.#leaseMs = leaseMs;
    void this.#trackConnection();
  }

  publish(subject: string, body: Uint8Array, options: PublishOptions = {}): Promise<number> {
    return translated(`store a message on ${this.#onWire(subject)}`, async () => {
      const sent = headers();
      for (const [name, value] of Object.entries(options.headers ?? {})) sent.set(name, value);
      const { seq } = await this.#jetstream.publish(this.#onWire(subject), body, {
        headers: sent,
        msgID: options.id,
        expect: { lastSubjectSequence: options.expectedSequence },
      });
      return seq;
    });
  }

  async read(subject: string, after = 0): Promise<StoredMessage[]> {
    const messages: StoredMessage[] = [];
    for (;;) {
      const seq = (messages.at(-1)?.sequence ?? after) + 1;
      const next = await this.#get(subject, { seq, next_by_subj: this.#onWire(subject) });
      if (!next) return messages;
      messages.push(this.#stored(next, next.header, next.time.getTime()));
    }
  }

  async *subjectsBackwards(stream: string): AsyncIterable<string> {
    const name = streamName(this.namespace, stream);
    const { state } = await translated(`read ${name}`, () => this.#manager.streams.info(name));
    const first = Math.max(state.first_seq, 1);
    for (let top = state.last_seq; top >= first; top -= BACKWARDS_PAGE) {
      const page = Array.from(
        { length: Math.min(BACKWARDS_PAGE, top - first + 1) },
        (_, index) => top - index,
      );
      for (const message of await Promise.all(page.map((seq) => this.#get(stream, { seq })))) {
        if (message) yield this.#offWire(message.subject);
      }
    }
  }

  async *follow(subject: string, after: number, signal: AbortSignal): AsyncIterable<StoredMessage> {
    const messages = await translated(`follow ${this.#onWire(subject)}`, async () => {
      const options = {
        filterSubjects: this.#onWire(subject),
        opt_start_seq: after + 1,
        inactive_threshold: 30_000,
      };
      const ordered = await this.#jetstream.consumers.get(streamName(this.namespace, subject), options);
      return ordered.consume({ expires: PULL_EXPIRY_MS });
    });
    for await (const message of until(signal, messages)) yield this.#received(message);
  }

  async prepare(queue: string): Promise<void> {
    await this.#queue(queue);
  }

  async *pull(queue: string, count: number, signal: AbortSignal): AsyncIterable<Delivery> {
    if (signal.aborted) return;
    const { consumer, leaseMs } = await this.#queue(queue);
    try {
      const messages = await consumer.fetch({ max_messages: count, expires: PULL_EXPIRY_MS });
      for await (const message of until(signal, messages)) yield this.#delivery(message, leaseMs);
    } catch (error) {
      // The consumer may be gone, so the next pull looks for it again.
      this.#queues.delete(queue);
      throw error;
    }
  }

  putBlob(name: string, data: Uint8Array): Promise<void> {
    return translated(`store ${name}`, async () => {
      const store = await this.#blobStore();
      // Names are hashes, and writing one again would pull its chunks from under a reader.
      if (!(await store.info(name))) await store.putBlob({ name }, data);
    });
  }

  getBlob(name: string): Promise<Uint8Array | undefined> {
    return translated(
      `read ${name}`,
      async () => (await (await this.#blobStore()).getBlob(name)) ?? undefined,
    );
  }

  async close(): Promise<void> {
    // Acknowledgements may still be in the socket's buffer.
    if (this.connected) await this.#connection.flush().catch(() => undefined);
    await this.#connection.close();
  }

  async #trackConnection(): Promise<void> {
    for await (const { type } of this.#connection.status()) {
      if (type === Events.Disconnect || type === Events.Reconnect) this.connected = type === Events.Reconnect;
    }
  }

  async #queue(queue: string) {
    const known = this.#queues.get(queue);
    if (known) return known;
    return translated(`prepare ${this.#onWire(queue)}`, async () => {
      const { namespace } = this;
      await ensureStreams(this.#manager, namespace);
      const leaseMs = await ensureConsumer(this.#manager, { namespace, queue, leaseMs: this.#leaseMs });
      const consumer = await this.#jetstream.consumers.get(streamName(namespace, queue), consumerName(queue));
      this.#queues.set(queue, { consumer, leaseMs });
      return { consumer, leaseMs };
    });
  }

  async #blobStore(): Promise<ObjectStore> {
    this.#blobs ??= await this.#jetstream.views.os(`${this.namespace}_blobs`);
    return this.#blobs;
  }

  #get(subject: string, query: { seq: number; next_by_subj?: string }): Promise<StoredMsg | undefined> {
    const stream = streamName(this.namespace, subject);
    return translated(`read ${stream}`, () =>
      this.#manager.streams.getMessage(stream, query).catch((error: unknown) => {
        if (isApiError(error, API_ERROR.noMessage)) return undefined;
        throw error;
      }),
    );
  }

  #delivery(message: JsMsg, leaseMs: number): Delivery {
    // On a closed connection there is no one to tell, and the lease runs out by itself.
    const tell = (say: () => void) => (this.#connection.isClosed() ? undefined : say());
    return {
      ...this.#received(message),
      deliveries: message.info.deliveryCount,
      lease_ms: leaseMs,
      extend: () => tell(() => message.working()),
      acknowledge: () => tell(() => message.ack()),
      handBack: (delayMs) => tell(() => message.nak(delayMs)),
    };
  }

  #received(message: JsMsg): StoredMessage {
    return this.#stored(message, message.headers, Math.floor(message.info.timestampNanos / 1e6));
  }

  #stored(message: JsMsg | StoredMsg, received: MsgHdrs | undefined, storedAtMs: number): StoredMessage {
    const pairs = [...(received ?? [])].map(([name, values]) => [name.toLowerCase(), values[0] ?? ""]);
    return {
      subject: this.#offWire(message.subject),
      sequence: message.seq,
      stored_at_ms: storedAtMs,
      headers: Object.fromEntries(pairs),
      body: message.data,
    };
  }

  #onWire(subject: string): string {
    return `${this.namespace}.${subject}`;
  }

  #offWire(subject: string): string {
    return subject.slice(this.namespace.length + 1);
  }
}

async function* until(signal: AbortSignal, messages: ConsumerMessages): AsyncIterable<JsMsg> {
  const stop = () => void messages.close();
  signal.addEventListener("abort", stop);
  try {
    if (!signal.aborted) yield* messages;
  } finally {
    signal.removeEventListener("abort", stop);
    stop();
  }
}

/** No error of the NATS client leaves this package. */
export async function translated<T>(action: string, act: () => Promise<T>): Promise<T> {
  try {
    return await act();
  } catch (error) {
    if (isApiError(error, API_ERROR.wrongLastSequence, API_ERROR.wrongLastSequenceInFlight)) {
      throw new ConflictError(`Could not ${action}: someone else wrote first`);
    }
    const unanswered = error instanceof NatsError && error.code === ErrorCode.NoResponders;
    throw new BusError(`Could not ${action}: ${unanswered ? "JetStream did not answer" : messageOf(error)}`);
  }
}
