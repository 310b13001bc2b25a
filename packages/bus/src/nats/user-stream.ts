import { type Environment, messageOf } from "@tercet/base";
import { AckPolicy, type ConsumerConfig, type ConsumerInfo, DeliverPolicy, nanos } from "nats";
import type { BusClock } from "../clock.ts";
import { BusError } from "../errors.ts";
import type { Delivery, QueueSource } from "../transport.ts";
import { deliveryOf } from "./acks.ts";
import { API_ERROR, deniedSubject, isApiError } from "./errors.ts";
import type { NatsLink } from "./link.ts";
import { openLink } from "./open-link.ts";
import { pullBatch } from "./pull.ts";
import { DEFAULT_LEASE_MS, streamConfigs } from "./topology.ts";
import type { Topology } from "./topology-settings.ts";

export interface TriggerConsumer {
  /** The trigger's name. */
  name: string;
  stream: string;
}

export interface UserStreamSettings extends TriggerConsumer {
  subject: string;
  /** Where a new consumer begins: `new`, `all` or a time. */
  start: string;
  /** What the names of the connection's variables start with. Without it, Tercet's own connection settings are used. */
  connection?: string;
}

export const triggerConsumerName = (namespace: string, trigger: string) => `${namespace}_trigger_${trigger}`;

/** One trigger's durable consumer on a stream that is not Tercet's. All orchestrators share it. */
export class UserStream implements QueueSource {
  readonly #settings: UserStreamSettings;
  readonly #env: Environment;
  readonly #topology: Topology;
  readonly #clock: BusClock;
  readonly #consumer: string;
  #link: NatsLink | undefined;
  /** Set while the consumer is known to exist. */
  #leaseMs: number | undefined;
  #hasSetFilter = false;
  #denied: string | undefined;
  /** Where `new` begins, so that nothing is missed while the stream or the consumer is being waited for. */
  #watchingSinceMs: number;

  constructor(settings: UserStreamSettings, deps: { env: Environment; topology: Topology; clock: BusClock }) {
    this.#settings = settings;
    this.#env = settings.connection ? connectionVariablesOf(settings.connection, deps.env) : deps.env;
    this.#topology = deps.topology;
    this.#clock = deps.clock;
    this.#consumer = triggerConsumerName(deps.topology.namespace, settings.name);
    this.#watchingSinceMs = deps.clock.now();
  }

  async prepare(): Promise<void> {
    if (this.#leaseMs !== undefined) return;
    const { stream } = this.#settings;
    if (streamConfigs(this.#topology).some(({ name }) => name === stream))
      throw new BusError(`${stream} is one of Tercet's own streams, which a trigger may not read.`);
    const link = await this.#connect();
    const { config } = await link.attempt(`read the stream ${stream}`, () =>
      this.#ensureConsumer(link).catch((error: unknown) => {
        throw this.#explain(error);
      }),
    );
    this.#leaseMs = (config.ack_wait ?? nanos(DEFAULT_LEASE_MS)) / 1e6;
  }

  async *pull(_queue: string, count: number, signal: AbortSignal): AsyncIterable<Delivery> {
    const [link, leaseMs, askedAtMs] = [this.#link, this.#leaseMs, this.#clock.now()];
    if (!link || leaseMs === undefined || signal.aborted) return;
    const batch = { stream: this.#settings.stream, consumer: this.#consumer, count };
    try {
      for await (const message of pullBatch(link, batch, signal)) yield deliveryOf(link, message, leaseMs);
    } catch (error) {
      // The consumer may be gone, so it is looked for again.
      this.#leaseMs = undefined;
      if (!this.#denied) throw error;
    }
    const denied = this.#denied;
    this.#denied = undefined;
    if (denied) throw this.#denialOf(denied);
    this.#watchingSinceMs = askedAtMs;
  }

  /** How many events no orchestrator has acknowledged yet. It is `undefined` until the consumer has been found. */
  async countUnhandled(): Promise<number | undefined> {
    const link = this.#link;
    if (!link || this.#leaseMs === undefined) return undefined;
    const { stream } = this.#settings;
    const info = await link.attempt(`read the stream ${stream}`, () =>
      link.manager.consumers.info(stream, this.#consumer),
    );
    return info.num_pending + info.num_ack_pending;
  }

  async close(): Promise<void> {
    const link = this.#link;
    link?.requests.flushWrites();
    await link?.attempt("flush", () => link.connection.flush()).catch(() => undefined);
    await link?.connection.close();
  }

  async #connect(): Promise<NatsLink> {
    if (this.#link) return this.#link;
    const { name, connection } = this.#settings;
    const link = await openLink(this.#env, { name: `tercet-trigger-${name}` }).catch((error: unknown) => {
      const hint = connection ? ` This trigger's variables start with ${connection}_NATS_.` : "";
      throw new BusError(`${messageOf(error)}${hint}`);
    });
    // Neither a pull nor an acknowledgement fails when it is denied.
    link.onDenied((subject) => {
      if (/\.(ACK|MSG\.NEXT)\./.test(subject)) this.#denied = subject;
    });
    this.#link = link;
    return link;
  }

  async #ensureConsumer({ manager: { consumers } }: NatsLink): Promise<ConsumerInfo> {
    const { stream, subject } = this.#settings;
    const find = () => consumers.info(stream, this.#consumer);
    const found = await find().catch((error: unknown) => {
      if (!isApiError(error, API_ERROR.consumerNotFound)) throw error;
      // Another orchestrator may create it first, with another start time.
      return consumers
        .add(stream, this.#consumerConfig())
        .catch((refusal: unknown) => find().catch(() => Promise.reject(refusal)));
    });
    // Each process sets the filter only once, so that during a rollout the newest config stands.
    if (!this.#hasSetFilter && found.config.filter_subject !== subject)
      await consumers.update(stream, this.#consumer, { filter_subject: subject });
    this.#hasSetFilter = true;
    return found;
  }

  #consumerConfig(): Partial<ConsumerConfig> {
    const { subject, start } = this.#settings;
    const startTime = () => new Date(start === "new" ? this.#watchingSinceMs : start).toISOString();
    return {
      name: this.#consumer,
      durable_name: this.#consumer,
      filter_subject: subject,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(this.#topology.leaseMs ?? DEFAULT_LEASE_MS),
      ...(start === "all"
        ? { deliver_policy: DeliverPolicy.All }
        : { deliver_policy: DeliverPolicy.StartTime, opt_start_time: startTime() }),
    };
  }

  #explain(error: unknown): unknown {
    const { stream, connection } = this.#settings;
    const denied = deniedSubject(error);
    if (denied) return this.#denialOf(denied);
    if (!isApiError(error, API_ERROR.streamNotFound)) return error;
    return new BusError(
      connection
        ? `There is no stream ${stream} in the account that the ${connection}_NATS_ variables connect to.`
        : `There is no stream ${stream} in Tercet's account. Create it, or give the trigger a connection to the account that has it.`,
    );
  }

  #denialOf(subject: string): BusError {
    const { connection } = this.#settings;
    const advice = connection
      ? `Allow that for the user in the ${connection}_NATS_ variables.`
      : "If the stream is in an account of your own, give the trigger a connection. Otherwise run tercet keys with this config, and reload NATS.";
    return new BusError(`NATS does not let this identity use ${subject}. ${advice}`);
  }
}

/** Tercet's own credentials are never used for another connection. Only its address and authority are the defaults. */
function connectionVariablesOf(prefix: string, env: Environment): Environment {
  const given = Object.entries(env).flatMap(([name, value]) =>
    value && name.startsWith(`${prefix}_NATS_`) ? [[name.slice(prefix.length + 1), value] as const] : [],
  );
  const addresses = env.NATS_URL?.replace(/[^/,]*@/g, "");
  return { NATS_URL: addresses, NATS_CA: env.NATS_CA, ...Object.fromEntries(given) };
}
