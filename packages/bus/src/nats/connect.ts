import { type Environment, topologyFrom } from "../environment.ts";
import type { Transport } from "../transport.ts";
import { NatsTransport } from "./nats-transport.ts";
import { openLink, unlessDeniedAList } from "./open-link.ts";
import { ensureStreams } from "./topology.ts";

/** Connects to `NATS_URL`, and creates the streams that are missing, if it may. It reconnects for as long as it is open. */
export async function connectBus(env: Environment, options: { name: string }): Promise<Transport> {
  const topology = topologyFrom(env);
  const link = await openLink(env, options);
  try {
    const mayRead = await link.ask("create the streams", () =>
      ensureStreams(link.manager, topology).then(() => true, unlessDeniedAList),
    );
    const bus = new NatsTransport(link, topology);
    // A client that may only submit can neither list the streams nor read the clock.
    if (mayRead) await bus.clock.sync();
    return bus;
  } catch (error) {
    await link.connection.close();
    throw error;
  }
}
