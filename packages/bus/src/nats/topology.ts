import {
  AckPolicy,
  DiscardPolicy,
  type JetStreamManager,
  NatsError,
  nanos,
  RetentionPolicy,
  StorageType,
  type StreamConfig,
} from "nats";
import { PRESENCE_TTL_MS } from "../fleet.ts";
import { streamOf } from "../subjects.ts";

const QUEUE = { retention: RetentionPolicy.Workqueue, discard: DiscardPolicy.New };
const LOG = { discard: DiscardPolicy.New };
const LATEST = { max_msgs_per_subject: 1 };

const STREAMS: Record<string, Partial<StreamConfig>> = {
  goals: QUEUE,
  commands: QUEUE,
  tasks: QUEUE,
  reports: QUEUE,
  events: LOG,
  journal: LOG,
  dead: LOG,
  catalogue: LATEST,
  presence: { ...LATEST, storage: StorageType.Memory, max_age: nanos(PRESENCE_TTL_MS) },
};

export const API_ERROR = {
  consumerNotFound: 10014,
  noMessage: 10037,
  streamNotFound: 10059,
  wrongLastSequence: 10071,
  wrongLastSequenceInFlight: 10164,
};

export function isApiError(error: unknown, ...codes: number[]): boolean {
  return error instanceof NatsError && codes.includes(error.api_error?.err_code ?? 0);
}

export const streamName = (namespace: string, subject: string) => `${namespace}_${streamOf(subject)}`;

export const consumerName = (queue: string) => queue.replaceAll(".*", "").replaceAll(".", "_");

/** Creates the streams that are missing, and leaves an operator's changes to the others alone. */
export async function ensureStreams(manager: JetStreamManager, namespace: string): Promise<void> {
  for (const [stream, config] of Object.entries(STREAMS)) {
    const name = streamName(namespace, stream);
    await manager.streams.info(name).catch((error: unknown) => {
      if (!isApiError(error, API_ERROR.streamNotFound)) throw error;
      const subject = stream === "goals" ? `${namespace}.goals` : `${namespace}.${stream}.>`;
      // A direct get may be answered by a follower that is behind.
      return manager.streams.add({ name, subjects: [subject], allow_direct: false, ...config });
    });
  }
}

/** Gives the lease that the consumer has, which is `leaseMs` only if it is created here. */
export async function ensureConsumer(
  manager: JetStreamManager,
  { namespace, queue, leaseMs }: { namespace: string; queue: string; leaseMs: number },
): Promise<number> {
  const stream = streamName(namespace, queue);
  const { config } = await manager.consumers.info(stream, consumerName(queue)).catch((error: unknown) => {
    if (!isApiError(error, API_ERROR.consumerNotFound)) throw error;
    return manager.consumers.add(stream, {
      durable_name: consumerName(queue),
      // The server's call to create a consumer puts the filter in a subject, where no wildcard may stand.
      filter_subject: streamOf(queue) === "tasks" ? `${namespace}.${queue}` : undefined,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(leaseMs),
      // Workers limit themselves by their slots.
      max_ack_pending: -1,
    });
  });
  return (config.ack_wait ?? nanos(leaseMs)) / 1e6;
}
