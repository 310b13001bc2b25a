import {
  AckPolicy,
  DiscardPolicy,
  type JetStreamManager,
  nanos,
  RetentionPolicy,
  type StreamConfig,
} from "nats";
import { PRESENCE_TTL_MS } from "../fleet.ts";
import { streamOf } from "../subjects.ts";
import { API_ERROR, isApiError } from "./errors.ts";

/** What is used when streams and consumers are created. Those that exist are left as they are. */
export interface Topology {
  namespace: string;
  replicas: number;
  leaseMs: number;
}

// A stream that is full refuses what is new. It never drops what is old.
const LOG = { discard: DiscardPolicy.New };
const QUEUE = { ...LOG, retention: RetentionPolicy.Workqueue };
const LATEST = { max_msgs_per_subject: 1 };

const STREAMS: Record<string, Partial<StreamConfig>> = {
  goals: QUEUE,
  commands: QUEUE,
  tasks: QUEUE,
  reports: QUEUE,
  notices: QUEUE,
  events: LOG,
  journal: LOG,
  stop: LOG,
  waiting: LOG,
  dead: LOG,
  catalogue: LATEST,
  presence: { ...LATEST, max_age: nanos(PRESENCE_TTL_MS) },
};

export const streamName = (namespace: string, subject: string) => `${namespace}_${streamOf(subject)}`;

export const consumerName = (queue: string) => queue.replaceAll(".*", "").replaceAll(".", "_");

export const blobBucket = (namespace: string) => `${namespace}_blobs`;

export async function ensureStreams(
  manager: JetStreamManager,
  { namespace, replicas }: Topology,
): Promise<void> {
  const bucket = blobBucket(namespace);
  const configs = [
    ...Object.entries(STREAMS).map(([stream, config]) => ({
      ...config,
      name: streamName(namespace, stream),
      subjects: [stream === "goals" ? `${namespace}.goals` : `${namespace}.${stream}.>`],
    })),
    {
      ...LOG,
      name: `OBJ_${bucket}`,
      subjects: [`$O.${bucket}.C.>`, `$O.${bucket}.M.>`],
      allow_rollup_hdrs: true,
    },
  ];
  for (const config of configs) {
    await manager.streams.info(config.name).catch((error: unknown) => {
      if (!isApiError(error, API_ERROR.streamNotFound)) throw error;
      // A direct get may be answered by a follower that is behind.
      return manager.streams.add({ ...config, num_replicas: replicas, allow_direct: false });
    });
  }
}

/** Gives the lease that the consumer has. */
export async function ensureConsumer(
  manager: JetStreamManager,
  queue: string,
  topology: Topology,
): Promise<number> {
  const { namespace, leaseMs } = topology;
  const stream = streamName(namespace, queue);
  const { config } = await manager.consumers
    .info(stream, consumerName(queue))
    .catch(async (error: unknown) => {
      if (!isApiError(error, API_ERROR.consumerNotFound, API_ERROR.streamNotFound)) throw error;
      await ensureStreams(manager, topology);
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
