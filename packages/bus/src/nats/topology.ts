import {
  AckPolicy,
  type ConsumerConfig,
  DiscardPolicy,
  type JetStreamManager,
  nanos,
  RetentionPolicy,
  StoreCompression,
  type StreamConfig,
} from "nats";
import { PRESENCE_TTL_MS } from "../fleet/presence.ts";
import { HEALTH_WINDOW, MAX_MEMORY_ENTRIES, MEMORY_TTL_MS } from "../records/memory.ts";
import { BACKGROUND_QUEUES, QUEUES, streamOf, subjects } from "../subjects.ts";
import { API_ERROR, deniedSubject, isApiError } from "./errors.ts";
import type { Topology } from "./topology-settings.ts";

export const DEFAULT_LEASE_MS = 15_000;
/** Long enough for a supervisor that restarts slowly, and for a deployment that is switched off over a weekend. */
const HANDLING_NOTE_TTL_MS = 7 * 86_400_000;

/** Only the current day counts. */
const SPENDING_TTL_MS = 25 * 3_600_000;

const ERASURE_TTL_MS = 7 * 86_400_000;

// A stream that is full refuses what is new. It never drops what is old.
const LOG = { discard: DiscardPolicy.New };
const QUEUE = { ...LOG, retention: RetentionPolicy.Workqueue };
// Only what is kept for long is worth the work. The server compresses each block of a stream once it is full.
const COMPRESSED = { compression: StoreCompression.S2 };
const LATEST = { max_msgs_per_subject: 1 };

/** By the subjects that each holds. */
const STREAMS: Record<string, Partial<StreamConfig>> = {
  goals: QUEUE,
  "commands.>": QUEUE,
  "tasks.plan": QUEUE,
  "tasks.execute.>": QUEUE,
  "tasks.critique": QUEUE,
  "tasks.lessons": QUEUE,
  "learning.>": QUEUE,
  "reports.>": QUEUE,
  "notices.>": QUEUE,
  "triggers.>": QUEUE,
  "events.>": { ...LOG, ...COMPRESSED },
  "journal.>": { ...LOG, ...COMPRESSED },
  "claims.>": LOG,
  "stop.>": LOG,
  "due.>": LOG,
  "dead.>": LOG,
  "requests.>": LATEST,
  "waits.>": LATEST,
  "queued.>": LATEST,
  "working.>": LATEST,
  "spending.>": { ...LATEST, max_age: nanos(SPENDING_TTL_MS) },
  "index.>": LATEST,
  "results.>": LATEST,
  "erasures.>": { ...LATEST, max_age: nanos(ERASURE_TTL_MS) },
  "schedules.>": LATEST,
  "catalogue.>": LATEST,
  "logins.>": LATEST,
  // An entry is stored again each time that it is used, so it is the unused ones that grow old.
  "memory.>": { ...LATEST, max_age: nanos(MEMORY_TTL_MS), max_msgs: MAX_MEMORY_ENTRIES },
  "health.>": { max_msgs_per_subject: HEALTH_WINDOW.runs, max_age: nanos(HEALTH_WINDOW.ms) },
  "handling.>": { ...LATEST, max_age: nanos(HANDLING_NOTE_TTL_MS) },
  "presence.>": { ...LATEST, max_age: nanos(PRESENCE_TTL_MS) },
};

export const ALL_QUEUES = [QUEUES, BACKGROUND_QUEUES].flatMap((queues) => Object.values(queues).flat());

export const streamName = (namespace: string, subject: string) => `${namespace}_${streamOf(subject)}`;

export const consumerName = (queue: string) => queue.replaceAll(".*", "").replaceAll(".", "_");

/** The object store's stream, and what its subjects start with. */
export const blobStore = (namespace: string) => ({
  bucket: `${namespace}_blobs`,
  stream: `OBJ_${namespace}_blobs`,
  prefix: `$O.${namespace}_blobs`,
});

/** What Tercet needs of each stream. Limits on size are the operator's. */
export function streamConfigs({ namespace, replicas }: Topology) {
  const { stream, prefix } = blobStore(namespace);
  const own = Object.entries(STREAMS).map(([filter, config]) => ({
    ...config,
    name: streamName(namespace, filter),
    subjects: [filter, ...(filter === subjects.goals ? [subjects.goalsOf("*")] : [])].map(
      (subject) => `${namespace}.${subject}`,
    ),
  }));
  return [...own, { ...LOG, name: stream, subjects: [`${prefix}.C.>`, `${prefix}.M.>`] }].map((config) => ({
    ...config,
    ...(replicas && { num_replicas: replicas }),
    // A direct get may be answered by a follower that is behind.
    allow_direct: false,
    // A rollup would let whoever may add to a stream empty it.
    allow_rollup_hdrs: false,
  }));
}

export function consumerConfig(
  queue: string,
  { namespace, leaseMs = DEFAULT_LEASE_MS }: Topology,
): Partial<ConsumerConfig> {
  return {
    durable_name: consumerName(queue),
    // Specialists share a stream. Every other consumer has one to itself.
    filter_subject:
      streamOf(queue) === streamOf(subjects.executeTasks("*")) ? `${namespace}.${queue}` : undefined,
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(leaseMs),
    // Workers limit themselves by their slots.
    max_ack_pending: -1,
  };
}

/** Creates the streams that are missing, and leaves the settings of the others as they are. */
export async function ensureStreams(manager: JetStreamManager, topology: Topology): Promise<void> {
  const existing = new Set<string>();
  for await (const name of manager.streams.names()) existing.add(name);
  const configs = streamConfigs(topology);
  const goals = configs.find(({ name }) => name === streamName(topology.namespace, subjects.goals));
  // A store with no stream of results is from before goals had submitters. Its goals get their subjects first, so that
  // an interrupted upgrade is taken up again.
  if (goals && existing.has(goals.name) && !existing.has(streamName(topology.namespace, "results")))
    await manager.streams.update(goals.name, { subjects: goals.subjects }).catch((error: unknown) => {
      // Creating the missing stream is then denied too, and that error says what to do.
      if (!deniedSubject(error)) throw error;
    });
  for (const config of configs) if (!existing.has(config.name)) await manager.streams.add(config);
}

export function fetchConsumerInfo(manager: JetStreamManager, queue: string, { namespace }: Topology) {
  return manager.consumers.info(streamName(namespace, queue), consumerName(queue)).catch((error: unknown) => {
    if (isApiError(error, API_ERROR.consumerNotFound, API_ERROR.streamNotFound)) return undefined;
    throw error;
  });
}

/** Creates the queue's consumer if it is missing. Resolves to the consumer's lease, in milliseconds. */
export async function ensureConsumer(
  manager: JetStreamManager,
  queue: string,
  topology: Topology,
): Promise<number> {
  const create = async () => {
    await ensureStreams(manager, topology);
    return manager.consumers.add(streamName(topology.namespace, queue), consumerConfig(queue, topology));
  };
  const { config } = (await fetchConsumerInfo(manager, queue, topology)) ?? (await create());
  return (config.ack_wait ?? nanos(DEFAULT_LEASE_MS)) / 1e6;
}
