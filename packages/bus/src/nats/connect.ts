import { messageOf } from "@tercet/contracts";
import { connect } from "nats";
import { BusError, type Transport } from "../transport.ts";
import { NatsTransport, translated } from "./nats-transport.ts";
import { connectionFrom, type Environment, namespaceFrom } from "./options.ts";
import { ensureStreams } from "./topology.ts";

export const DEFAULT_LEASE_MS = 15_000;

/** Connects to `NATS_URL`, and creates the streams that are missing. */
export async function connectBus(
  env: Environment,
  { name, leaseMs = DEFAULT_LEASE_MS }: { name: string; leaseMs?: number },
): Promise<Transport> {
  const namespace = namespaceFrom(env);
  const options = connectionFrom(env);
  const connection = await connect({
    ...options,
    name,
    timeout: 5_000,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 250,
    // The client would otherwise capture a stack trace for every request.
    noAsyncTraces: true,
  }).catch((error: unknown) => {
    const where = options.servers.join(", ");
    throw new BusError(
      `Cannot connect to NATS at ${where} (${messageOf(error)}). Check NATS_URL and its credentials.`,
    );
  });
  try {
    const manager = await translated("use JetStream (nats-server needs --jetstream)", () =>
      connection.jetstreamManager(),
    );
    await translated("create the streams", () => ensureStreams(manager, namespace));
    return new NatsTransport(connection, manager, { namespace, leaseMs });
  } catch (error) {
    await connection.close();
    throw error;
  }
}
