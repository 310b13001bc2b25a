import type { Environment } from "@tercet/base";
import type { Transport } from "../transport.ts";
import { NatsTransport } from "./nats-transport.ts";
import { ignoreDeniedStreamList, openLink } from "./open-link.ts";
import { ensureStreams } from "./topology.ts";
import { topologyFrom } from "./topology-settings.ts";

/** Connects to `NATS_URL`, and creates the streams that are missing, if it may. It reconnects for as long as it is open. */
export async function connectBus(env: Environment, options: { name: string }): Promise<Transport> {
  const topology = topologyFrom(env);
  const link = await openLink(env, options);
  try {
    const mayRead = await link.attempt("create the streams", () =>
      ensureStreams(link.manager, topology).then(() => true, ignoreDeniedStreamList),
    );
    const bus = new NatsTransport(link, topology, { isSubmitOnly: !mayRead });
    // A client that may only submit can neither list the streams nor read the clock.
    if (mayRead) await bus.clock.sync();
    return bus;
  } catch (error) {
    await link.connection.close();
    throw error;
  }
}
