import { once, setMaxListeners } from "node:events";
import { createServer, type Server } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { BusError, type Environment, pause, whenAborted } from "@tercet/bus";
import { InputError, messageOf } from "@tercet/contracts";
import { connectPatiently, LOCAL_STACK, serveHealth, settingsFrom } from "@tercet/runtime";
import { pino } from "pino";
import { createApp } from "./app.ts";
import { DEFAULT_PORT, type GatewaySettings, gatewaySettingsFrom } from "./settings.ts";
import { Store } from "./store.ts";

export { gatewaySettingsFrom };

/** A reader who stops reading holds one reply until the connection has been idle for too long. */
const MAX_CONNECTIONS = 1_024;
/** Longer than a stream's heartbeat. */
const IDLE_MS = 60_000;
/** For the answers in hand to learn their outcome. */
const LAST_REQUESTS_MS = 6_000;

interface GatewayOptions {
  env: Environment;
  signal: AbortSignal;
  /** Gives the one token of a gateway that has no `TERCET_TOKENS`. */
  localToken(): string;
  onReady(url: string): void;
}

/** Serves until the signal aborts. It listens before it has a bus, so that callers are told what is wrong. */
export async function serveGateway({ env, signal, localToken, onReady }: GatewayOptions): Promise<void> {
  const settings = gatewaySettingsFrom(env);
  const tokens = settings.tokens ?? { local: { role: "answer", token: localToken() } };
  const { LOG_LEVEL, TERCET_HEALTH_PORT } = settingsFrom(env);
  const log = pino({ level: LOG_LEVEL, base: { service: "gateway" } });
  setMaxListeners(0, signal);

  let connected: Store | undefined;
  let problem = "The gateway is still connecting to NATS.";
  const store = () => {
    if (connected) return connected;
    throw new BusError(problem);
  };
  const app = createApp({ settings, tokens, env, log, store, stopping: signal });
  const server = createServer(getRequestListener(app.fetch)).setTimeout(IDLE_MS);
  server.maxConnections = MAX_CONNECTIONS;
  const url = await listen(server, settings, { mayMove: LOCAL_STACK in env });
  const findProblem = () => {
    if (signal.aborted) return "stopping";
    return connected?.bus.status === "connected" ? undefined : "NATS cannot be reached";
  };

  let stopHealth = () => {};
  try {
    stopHealth = await serveHealth(TERCET_HEALTH_PORT, { findProblem });
    log.info({ url }, "listening");
    const bus = await connectPatiently("gateway", { env, signal }, (message) => {
      if (message !== problem) log.warn(message);
      problem = message;
    });
    if (!bus) return;
    connected = new Store(bus);
    log.info({ url }, "ready");
    onReady(url);
    await whenAborted(signal);
  } finally {
    await close(server);
    await connected?.bus.close();
    stopHealth();
    log.info("stopped");
  }
}

/** A local stack takes any free port if the usual one is taken, and none was asked for. */
async function listen(
  server: Server,
  { host, port }: GatewaySettings,
  { mayMove }: { mayMove: boolean },
): Promise<string> {
  const on = (number: number) => once(server.listen(number, host), "listening");
  await on(port ?? DEFAULT_PORT)
    .catch((error: unknown) => (mayMove && port === undefined ? on(0) : Promise.reject(error)))
    .catch((error: unknown) => {
      throw new InputError(
        `The gateway cannot listen (${messageOf(error)}). Check TERCET_HOST and TERCET_PORT.`,
      );
    });
  const name = ["0.0.0.0", "::"].includes(host) ? "localhost" : host;
  return `http://${name.includes(":") ? `[${name}]` : name}:${Object(server.address()).port}`;
}

async function close(server: Server): Promise<void> {
  const closed = new AbortController();
  server.close(() => closed.abort());
  // A connection becomes idle when its request has been answered, and would then be kept alive.
  const closing = setInterval(() => server.closeIdleConnections(), 50);
  await pause(LAST_REQUESTS_MS, closed.signal);
  clearInterval(closing);
  server.closeAllConnections();
}
