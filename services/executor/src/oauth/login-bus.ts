import type { Environment } from "@tercet/base";
import { connectBus, type Transport } from "@tercet/bus";

// `tercet tools` and `tercet doctor` may try the tool servers from an executor on a private bus, where it can take no
// run's task. That executor must use the data folder's logins where they are. A copy would spend the refresh token.

/** The variables that make an executor keep its logins on the local bus that `env` points to. */
export function loginBusVariablesOf({ NATS_URL, NATS_NKEY }: Environment): Environment {
  return { TERCET_LOGINS_URL: NATS_URL, TERCET_LOGINS_NKEY: NATS_NKEY };
}

/** Resolves to nothing if the logins are on the executor's own bus, as they usually are. */
export async function connectLoginBus(env: Environment): Promise<Transport | undefined> {
  const { TERCET_LOGINS_URL: NATS_URL, TERCET_LOGINS_NKEY: NATS_NKEY, TERCET_NAMESPACE } = env;
  return NATS_URL
    ? connectBus({ NATS_URL, NATS_NKEY, TERCET_NAMESPACE }, { name: "tercet-logins" })
    : undefined;
}
