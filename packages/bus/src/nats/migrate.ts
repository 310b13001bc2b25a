import { isDeepStrictEqual } from "node:util";
import type { Environment } from "@tercet/base";
import type { JetStreamManager } from "nats";
import { ForbiddenError } from "../errors.ts";
import { subjects } from "../subjects.ts";
import { API_ERROR, deniedSubject, isApiError } from "./errors.ts";
import { openLink } from "./open-link.ts";
import {
  ALL_QUEUES,
  consumerConfig,
  consumerName,
  fetchConsumerInfo,
  streamConfigs,
  streamName,
} from "./topology.ts";
import { type Topology, topologyFrom } from "./topology-settings.ts";

export interface Migration {
  kind: "stream" | "consumer";
  name: string;
  action: "created" | "updated" | "unchanged";
  /** The settings that were updated. */
  fields: string[];
}

/** Makes every stream and consumer what this version needs. It removes nothing, and is safe while services run. */
export async function* migrate(env: Environment, specialists: string[] = []): AsyncIterable<Migration> {
  const topology = topologyFrom(env);
  const link = await openLink(env, { name: "tercet-migrate" });
  try {
    for (const config of streamConfigs(topology)) {
      yield await link.attempt(`migrate ${config.name}`, () =>
        migrateStream(link.manager, config).catch(rethrowAsNeedingAdmin),
      );
    }
    const known = await link.attempt("list the specialists", () =>
      listSpecialistQueues(link.manager, topology).catch(rethrowAsNeedingAdmin),
    );
    for (const queue of new Set([...ALL_QUEUES, ...known, ...specialists.map(subjects.executeTasks)])) {
      yield await link.attempt(`migrate ${consumerName(queue)}`, () =>
        migrateConsumer(link.manager, queue, topology).catch(rethrowAsNeedingAdmin),
      );
    }
  } finally {
    await link.connection.close();
  }
}

async function listSpecialistQueues(
  { consumers }: JetStreamManager,
  { namespace }: Topology,
): Promise<string[]> {
  const queues: string[] = [];
  for await (const { name, config } of consumers.list(streamName(namespace, subjects.executeTasks("*")))) {
    const queue = config.filter_subject?.slice(namespace.length + 1);
    if (queue && consumerName(queue) === name) queues.push(queue);
  }
  return queues;
}

function rethrowAsNeedingAdmin(error: unknown): never {
  throw deniedSubject(error)
    ? new ForbiddenError("This identity may not migrate. Set NATS_NKEY to the admin's key.")
    : error;
}

async function migrateStream(
  { streams }: JetStreamManager,
  wanted: ReturnType<typeof streamConfigs>[number],
): Promise<Migration> {
  const { name } = wanted;
  const found = await streams.info(name).catch((error: unknown) => {
    if (!isApiError(error, API_ERROR.streamNotFound)) throw error;
  });
  const fields = found ? differences(found.config, wanted) : [];
  if (!found) await streams.add(wanted);
  else if (fields.length > 0) await streams.update(name, { ...found.config, ...wanted });
  return { kind: "stream", name, action: actionOn(found, fields), fields };
}

async function migrateConsumer(
  manager: JetStreamManager,
  queue: string,
  topology: Topology,
): Promise<Migration> {
  const [stream, name] = [streamName(topology.namespace, queue), consumerName(queue)];
  const config = consumerConfig(queue, topology);
  const wanted = {
    max_ack_pending: config.max_ack_pending,
    ...(topology.leaseMs && { ack_wait: config.ack_wait }),
  };
  const found = await fetchConsumerInfo(manager, queue, topology);
  const fields = found ? differences(found.config, wanted) : [];
  if (!found) await manager.consumers.add(stream, config);
  else if (fields.length > 0) await manager.consumers.update(stream, name, wanted);
  return { kind: "consumer", name, action: actionOn(found, fields), fields };
}

function differences(found: object, wanted: object): string[] {
  return Object.entries(wanted).flatMap(([field, value]) =>
    isDeepStrictEqual(Reflect.get(found, field) ?? false, value) ? [] : [field],
  );
}

function actionOn(found: unknown, fields: string[]): Migration["action"] {
  if (!found) return "created";
  return fields.length > 0 ? "updated" : "unchanged";
}
