import { type Environment, InputError, messageOf } from "@tercet/base";
import { connect, type NatsConnection } from "nats";
import { BusError } from "../errors.ts";
import { API_ERROR, deniedSubject, isApiError, toBusError } from "./errors.ts";
import { importedApi, NatsLink, OWN_API } from "./link.ts";
import { loadConnectionOptions } from "./options.ts";
import { isOlder, OLDEST_SERVER } from "./server-version.ts";
import { topologyFrom } from "./topology-settings.ts";

export async function openLink(env: Environment, { name }: { name: string }): Promise<NatsLink> {
  const options = loadConnectionOptions(env);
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
      `Cannot connect to NATS at ${where} (${messageOf(error)}). Check NATS_URL and its credentials. A local stack also needs the NATS_NKEY that tercet up prints.`,
    );
  });
  const { version = OLDEST_SERVER } = connection.info ?? {};
  if (isOlder(version, OLDEST_SERVER)) {
    await connection.close();
    throw new InputError(
      `The nats-server at ${connection.getServer()} is version ${version}, and Tercet needs ${OLDEST_SERVER} or later. ` +
        "Stop it, and start nats-server 2.15 with the same config and store folder. Its runs are kept.",
    );
  }
  try {
    const apiPrefix = (await probeOwnJetStream(connection))
      ? OWN_API
      : importedApi(topologyFrom(env).namespace);
    return new NatsLink(
      connection,
      await connection.jetstreamManager({ apiPrefix, checkAPI: false }),
      apiPrefix,
    );
  } catch (error) {
    await connection.close();
    throw toBusError(error, "use JetStream (nats-server needs --jetstream)");
  }
}

/**
 * Whether this account has JetStream itself. A role's account does not, and imports the parts of the API that it may
 * use.
 */
async function probeOwnJetStream(connection: NatsConnection): Promise<boolean> {
  try {
    await (await connection.jetstreamManager({ checkAPI: false })).streams.names().next();
  } catch (error) {
    if (isApiError(error, API_ERROR.notEnabledForAccount)) return false;
    ignoreDeniedStreamList(error);
  }
  return true;
}

export function ignoreDeniedStreamList(error: unknown): void {
  if (!deniedSubject(error)?.endsWith(".STREAM.NAMES")) throw error;
}
