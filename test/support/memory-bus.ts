import { sleep } from "@tercet/base";
import { BusClock, BusError, ConflictError, streamOf } from "@tercet/bus";

const patterns = new Map();

function matches(filter, subject) {
  if (filter === "goals") return streamOf(subject) === filter;
  if (!filter.includes("*") && !filter.endsWith(">")) return filter === subject;
  if (!patterns.has(filter)) {
    patterns.set(
      filter,
      new RegExp(`^${filter.replaceAll(".", "\\.").replaceAll("*", "[^.]+").replace(">", ".+")}$`),
    );
  }
  return patterns.get(filter).test(subject);
}

/** Lets everything through at once. The simulation puts its scheduler in this place. */
const DIRECT = {
  request: async (effect) => effect(),
  tell: (effect) => effect(),
  hear: (effect) => effect(),
  async when(isReady, effect, signal) {
    while (!isReady() && !signal.aborted) await sleep(5);
    return effect();
  },
  choose: (options) => options[0],
};

/** JetStream's behaviour, as far as `Transport` promises it, in memory. */
export class MemoryBus {
  streams = new Map();
  blobs = new Map();
  listeners = new Set();
  /** The simulation looks at every queue before every step. */
  #views = new Map();

  constructor({ leaseMs = 15_000 } = {}) {
    this.leaseMs = leaseMs;
  }

  stream(subject) {
    const name = streamOf(subject);
    if (!this.streams.has(name)) this.streams.set(name, { messages: [], last: 0, ids: new Map() });
    return this.streams.get(name);
  }

  on(filter) {
    if (!this.#views.has(filter)) {
      this.#views.set(
        filter,
        this.stream(filter).messages.filter(({ subject }) => matches(filter, subject)),
      );
    }
    return this.#views.get(filter);
  }

  store(subject, body, { headers = {}, id, expectedSequence } = {}) {
    const stream = this.stream(subject);
    if (stream.ids.has(id)) return stream.ids.get(id);
    if (expectedSequence !== undefined && expectedSequence !== (this.on(subject).at(-1)?.sequence ?? 0)) {
      throw new ConflictError("someone else wrote first");
    }
    const named = Object.entries({ ...headers, ...(id && { "Nats-Msg-Id": id }) });
    const lowered = Object.fromEntries(named.map(([name, value]) => [name.toLowerCase(), value]));
    const sequence = ++stream.last;
    stream.messages.push({
      subject,
      sequence,
      stored_at_ms: Date.now(),
      headers: lowered,
      body,
      deliveries: 0,
      dueAt: 0,
    });
    for (const [filter, view] of this.#views) if (matches(filter, subject)) view.push(stream.messages.at(-1));
    if (id) stream.ids.set(id, sequence);
    this.deliver(subject, body, headers);
    return sequence;
  }

  /** Says whether anyone was listening. */
  deliver(subject, body, given, answer = () => {}) {
    const headers = Object.fromEntries(
      Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]),
    );
    const listeners = [...this.listeners].filter(({ filter }) => matches(filter, subject));
    for (const { hint } of listeners) hint({ subject, body, headers, answer });
    return listeners.length > 0;
  }

  drop(subject, isDoomed) {
    const stream = this.stream(subject);
    stream.messages = stream.messages.filter((message) => !isDoomed(message));
    this.#views.clear();
  }

  /** Like the server, it takes the word of a worker that has lost the lease. */
  lend(message, { tell }) {
    const dueIn = (ms) => Object.assign(message, { dueAt: Date.now() + ms });
    message.deliveries++;
    dueIn(this.leaseMs);
    return {
      ...message,
      lease_ms: this.leaseMs,
      extend: () => tell(() => dueIn(this.leaseMs)),
      acknowledge: () => tell(() => this.drop(message.subject, (other) => other === message)),
      handBack: (delayMs) => tell(() => dueIn(delayMs)),
    };
  }

  connect(wire = DIRECT) {
    const { request } = wire;
    const due = (queue) => this.on(queue).filter(({ dueAt }) => dueAt <= Date.now());
    const lendOne = (queue) => due(queue).length > 0 && this.lend(wire.choose(due(queue)), wire);
    const onPublish = (filter, hint) => {
      const listener = { filter, hint };
      this.listeners.add(listener);
      return () => this.listeners.delete(listener);
    };
    return {
      namespace: "tercet",
      get status() {
        return "connected";
      },
      reconnections: 0,
      maxPayload: 1024 * 1024,
      clock: new BusClock(() => request(() => Date.now())),
      publish: (subject, body, options) => request(() => this.store(subject, body, options)),
      readNext: (filter, after) => request(() => this.on(filter).find(({ sequence }) => sequence > after)),
      readAt: (subject, at) =>
        request(() => this.stream(subject).messages.find(({ sequence }) => sequence === at)),
      readStreamState: (subject) =>
        request(() => {
          const { messages, last } = this.stream(subject);
          return {
            first_sequence: messages[0]?.sequence ?? last + 1,
            last_sequence: last,
            messages: messages.length,
            full: false,
          };
        }),
      countBySubject: (filter) =>
        request(() => {
          const counts = new Map();
          for (const { subject } of this.on(filter)) counts.set(subject, (counts.get(subject) ?? 0) + 1);
          return counts;
        }),
      countDelivered: (queue) =>
        request(() => this.on(queue).filter(({ dueAt }) => dueAt > Date.now()).length),
      onPublish,
      listen: (filter, onMessage) =>
        request(() =>
          onPublish(filter, ({ answer, ...message }) =>
            wire.hear(() => onMessage({ ...message, answer: (text) => wire.tell(() => answer(text)) })),
          ),
        ),
      request: (subject, body, { headers, timeoutMs }) =>
        new Promise((resolve, reject) => {
          const timer = setTimeout(() => wire.hear(() => reject(new BusError("timed out"))), timeoutMs);
          const answer = (text) => {
            clearTimeout(timer);
            wire.hear(() => resolve(text));
          };
          request(() => {
            if (!this.deliver(subject, body, headers, answer)) throw new BusError("nobody is listening");
          }).catch((error) => {
            clearTimeout(timer);
            reject(error);
          });
        }),
      broadcast: (subject, body, headers) => request(() => this.deliver(subject, body, headers)),
      onWarning() {},
      remove: (subject, at) => request(() => this.drop(subject, ({ sequence }) => sequence === at)),
      prepare: async () => {},
      async *pull(queue, _count, signal) {
        const delivery = await wire.when(
          () => due(queue).length > 0,
          () => lendOne(queue),
          signal,
        );
        if (delivery) yield delivery;
      },
      blobs: {
        put: (name, data) =>
          request(() => void this.blobs.set(name, { name, data, stored_at_ms: Date.now() })),
        get: (name) => request(() => this.blobs.get(name)?.data),
        list: () => request(() => [...this.blobs.values()]),
        remove: (name) => request(() => void this.blobs.delete(name)),
        removeUnfinished: async () => {},
      },
      async close() {},
    };
  }
}
