import { BusClock } from "../clock.ts";
import { subjects } from "../subjects.ts";
import type {
  Delivery,
  LiveMessage,
  PublishOptions,
  StoredMessage,
  StreamState,
  SweptBlobStore,
  Transport,
} from "../transport.ts";
import { deliveryOf } from "./acks.ts";
import { NatsBlobs } from "./blobs.ts";
import type { NatsLink } from "./link.ts";
import { pullBatch } from "./pull.ts";
import { fetchStored, headersIn, publishToStream, removeStored, toNatsHeaders } from "./streams.ts";
import { consumerName, ensureConsumer, fetchConsumerInfo, streamName } from "./topology.ts";
import type { Topology } from "./topology-settings.ts";

/**
 * The share of its limit at which a stream counts as full, so that the runs that have started still have room to end.
 */
const FULL_AT = 0.95;
const WARN_EVERY_MS = 60_000;

export class NatsTransport implements Transport {
  readonly namespace: string;
  reconnections = 0;
  readonly maxPayload: number;
  readonly isSubmitOnly: boolean;
  readonly blobs: SweptBlobStore;
  readonly clock = new BusClock(() => this.#fetchServerTime());
  readonly #link: NatsLink;
  readonly #topology: Topology;
  /** The lease of each queue that is known to have its consumer. */
  readonly #leases = new Map<string, number>();

  constructor(link: NatsLink, topology: Topology, { isSubmitOnly = false } = {}) {
    this.isSubmitOnly = isSubmitOnly;
    this.namespace = topology.namespace;
    this.maxPayload = link.connection.info?.max_payload ?? Infinity;
    this.blobs = new NatsBlobs(link, topology.namespace);
    this.#link = link;
    this.#topology = topology;
    link.onLoss(() => {
      this.reconnections++;
      this.#leases.clear();
    });
  }

  get status(): Transport["status"] {
    return this.#link.status;
  }

  async publish(subject: string, body: Uint8Array, options: PublishOptions = {}): Promise<number> {
    const fullSubject = this.#withNamespace(subject);
    const seq = await this.#link.attempt(`store a message on ${fullSubject}`, () =>
      publishToStream(this.#link, fullSubject, body, options),
    );
    // A 2.10 cluster remembers the id of a message that it refused, and calls the retry a duplicate of nothing.
    return seq === 0 && options.id ? this.publish(subject, body, { ...options, id: undefined }) : seq;
  }

  readNext(subject: string, after: number): Promise<StoredMessage | undefined> {
    // No narrower filter matches both `goals` and `goals.<submitter>`.
    const filter = this.#withNamespace(subject === subjects.goals ? ">" : subject);
    return this.#get(subject, { seq: after + 1, next_by_subj: filter });
  }

  readAt(subject: string, sequence: number): Promise<StoredMessage | undefined> {
    return this.#get(subject, { seq: sequence });
  }

  async readStreamState(subject: string): Promise<StreamState> {
    const stream = streamName(this.namespace, subject);
    const { state, config } = await this.#link.attempt(`read ${stream}`, () =>
      this.#link.manager.streams.info(stream),
    );
    const reaches = (used: number, limit: number) => limit > 0 && used >= limit * FULL_AT;
    const full = reaches(state.bytes, config.max_bytes) || reaches(state.messages, config.max_msgs);
    return { first_sequence: state.first_seq, last_sequence: state.last_seq, messages: state.messages, full };
  }

  async countBySubject(filter: string): Promise<Map<string, number>> {
    const stream = streamName(this.namespace, filter);
    const { state } = await this.#link.attempt(`read ${stream}`, () =>
      this.#link.manager.streams.info(stream, { subjects_filter: this.#withNamespace(filter) }),
    );
    const counts = Object.entries(state.subjects ?? {});
    return new Map(counts.map(([subject, count]) => [subject.slice(this.namespace.length + 1), count]));
  }

  async countDelivered(queue: string): Promise<number> {
    const find = () => fetchConsumerInfo(this.#link.manager, queue, this.#topology);
    return (await this.#link.attempt(`read ${consumerName(queue)}`, find))?.num_ack_pending ?? 0;
  }

  onPublish(subject: string, hint: () => void): () => void {
    const subscription = this.#link.connection.subscribe(this.#withNamespace(subject), { callback: hint });
    return () => subscription.unsubscribe();
  }

  broadcast(subject: string, body: Uint8Array, given: Record<string, string>): Promise<void> {
    const headers = toNatsHeaders(given);
    return this.#link.attempt(`send a message on ${this.#withNamespace(subject)}`, () => {
      this.#link.connection.publish(this.#withNamespace(subject), body, { headers });
      return this.#link.connection.flush();
    });
  }

  request(...[subject, body, { headers, timeoutMs }]: Parameters<Transport["request"]>): Promise<string> {
    const fullSubject = this.#withNamespace(subject);
    return this.#link.attempt(`ask on ${fullSubject}`, async () =>
      (await this.#link.requests.send(fullSubject, body, toNatsHeaders(headers), timeoutMs)).string(),
    );
  }

  listen(subject: string, onMessage: (message: LiveMessage) => void): Promise<() => void> {
    const { connection } = this.#link;
    return this.#link.attempt(`listen on ${this.#withNamespace(subject)}`, async () => {
      let denial: unknown;
      const subscription = connection.subscribe(this.#withNamespace(subject), {
        callback: (error, message) => {
          if (error) denial = error;
          else
            onMessage({
              subject: this.#withoutNamespace(message.subject),
              headers: headersIn(String(message.headers ?? "")),
              body: message.data,
              answer: (text) => this.#link.respond(message, text),
            });
        },
      });
      // The server answers in order, so a denial has arrived by then.
      await connection.flush();
      if (denial) throw denial;
      return () => subscription.unsubscribe();
    });
  }

  onWarning(listener: (text: string) => void): void {
    let quietUntilMs = 0;
    this.#link.onDenied((subject) => {
      if (!subject.startsWith("$JS.ACK.") || performance.now() < quietUntilMs) return;
      quietUntilMs = performance.now() + WARN_EVERY_MS;
      listener(
        `NATS denied an acknowledgement on ${subject}, so finished work is handed out again. Run tercet keys again, and reload NATS.`,
      );
    });
  }

  remove(subject: string, sequence: number): Promise<void> {
    const stream = streamName(this.namespace, subject);
    return this.#link.attempt(`remove from ${stream}`, () => removeStored(this.#link, stream, sequence));
  }

  async prepare(queue: string): Promise<void> {
    await this.#ensureConsumer(queue);
  }

  async *pull(queue: string, count: number, signal: AbortSignal): AsyncIterable<Delivery> {
    const leaseMs = await this.#ensureConsumer(queue);
    if (signal.aborted) return;
    const batch = { stream: streamName(this.namespace, queue), consumer: consumerName(queue), count };
    try {
      for await (const message of pullBatch(this.#link, batch, signal))
        yield {
          ...deliveryOf(this.#link, message, leaseMs),
          subject: this.#withoutNamespace(message.subject),
        };
    } catch (error) {
      // The consumer may be gone, so the next pull looks for it again.
      this.#leases.delete(queue);
      throw error;
    }
  }

  async close(): Promise<void> {
    const { connection, requests } = this.#link;
    // Acknowledgements may still be waiting to be written.
    requests.flushWrites();
    await this.#link.attempt("flush", () => connection.flush()).catch(() => undefined);
    await connection.close();
  }

  /** Every process asks about the same stream, so that in a cluster they all hear one server's clock. */
  async #fetchServerTime(): Promise<number> {
    const stream = streamName(this.namespace, subjects.stop("*"));
    const ask = async () => {
      const { ts } = await this.#link.manager.streams.info(stream);
      if (!ts) throw new Error("the server did not give it");
      return Date.parse(ts);
    };
    return this.#link.attempt("read the bus's clock", ask);
  }

  async #ensureConsumer(queue: string): Promise<number> {
    const ensure = () => ensureConsumer(this.#link.manager, queue, this.#topology);
    const leaseMs =
      this.#leases.get(queue) ?? (await this.#link.attempt(`prepare ${this.#withNamespace(queue)}`, ensure));
    this.#leases.set(queue, leaseMs);
    return leaseMs;
  }

  async #get(
    subject: string,
    query: { seq: number; next_by_subj?: string },
  ): Promise<StoredMessage | undefined> {
    // Whoever reads a record is about to compare its times with the clock.
    await this.clock.sync();
    const stream = streamName(this.namespace, subject);
    const message = await this.#link.attempt(`read ${stream}`, () => fetchStored(this.#link, stream, query));
    return message && { ...message, subject: this.#withoutNamespace(message.subject) };
  }

  #withoutNamespace(subject: string): string {
    return subject.startsWith(this.#withNamespace("")) ? subject.slice(this.namespace.length + 1) : "";
  }

  #withNamespace(subject: string): string {
    return `${this.namespace}.${subject}`;
  }
}
