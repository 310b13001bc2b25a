import { messageOf } from "@tercet/contracts";
import { connect } from "nats";
import { BusError, type Transport } from "../transport.ts";
import { translate } from "./errors.ts";
import { Link } from "./link.ts";
import { NatsTransport } from "./nats-transport.ts";
import { connectionFrom, type Environment, topologyFrom } from "./options.ts";
import { ensureStreams } from "./topology.ts";

/** Connects to `NATS_URL`, and creates the streams that are missing. It reconnects for as long as it is open. */
export async function connectBus(env: Environment, { name }: { name: string }): Promise<Transport> {
  const topology = topologyFrom(env);
  const options = connectionFrom(env);
  const connection = await connect({
    ...options,
    name,
    timeout: 5_000,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 250,
    ignoreAuthErrorAbort: true,
    // A server that hangs keeps its socket open, and is noticed only by its silence.
    pingInterval: 5_000,
    // The client would otherwise capture a stack trace for every request.
    noAsyncTraces: true,
  }).catch((error: unknown) => {
    const where = options.servers.join(", ");
    throw new BusError(
      `Cannot connect to NATS at ${where} (${messageOf(error)}). Check NATS_URL and its credentials.`,
    );
  });
  try {
    const link = new Link(connection, await connection.jetstreamManager());
    await link.ask("create the streams", () => ensureStreams(link.manager, topology));
    return new NatsTransport(link, topology);
  } catch (error) {
    await connection.close();
    throw translate(error, "use JetStream (nats-server needs --jetstream)");
  }
}
