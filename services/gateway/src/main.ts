import { once, setMaxListeners } from "node:events";
import { createServer, type Server } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { type Environment, InputError, messageOf, sleep, whenAborted } from "@tercet/base";
import { BusError } from "@tercet/bus";
import { LOCAL_STACK_VARIABLE, loadAccessRules, loadConfig } from "@tercet/config";
import { connectWithRetries, serveHealth, serviceSettingsFrom } from "@tercet/runtime";
import { pino } from "pino";
import { AccessRules } from "./access/access-rules.ts";
import { createAuthenticator } from "./access/authenticate.ts";
import { createApp } from "./app.ts";
import { BusCache } from "./bus-cache.ts";
import { DEFAULT_PORT, type GatewaySettings, readGatewaySettings } from "./settings.ts";

/** Limits memory, because a caller that stops reading keeps one response in memory until its connection times out. */
const MAX_CONNECTIONS = 1_024;
/** This must be longer than the heartbeat of an event stream, or quiet streams would be closed. */
const IDLE_TIMEOUT_MS = 60_000;
/** When the gateway stops, an answer that is under way gets this long to learn its outcome. */
const SHUTDOWN_GRACE_MS = 6_000;

interface GatewayOptions {
  env: Environment;
  signal: AbortSignal;
  /** Returns the gateway's only token. It is called only when `TERCET_TOKENS` is not set. */
  localToken(): string;
  onReady(url: string): void;
}

/** Serves until the signal aborts. The gateway listens before it connects to the bus, so that it can tell callers what is wrong. */
export async function serveGateway({ env, signal, localToken, onReady }: GatewayOptions): Promise<void> {
  const settings = readGatewaySettings(env);
  const tokens = settings.tokens ?? { local: { role: "admin", token: localToken() } };
  const config = loadConfig(env);
  const accessRules = new AccessRules(config.path || !settings.tokens ? loadAccessRules(config) : undefined);
  const { LOG_LEVEL, TERCET_HEALTH_PORT } = serviceSettingsFrom(env);
  const log = pino({ level: LOG_LEVEL, base: { service: "gateway" } });
  setMaxListeners(0, signal);

  let cache: BusCache | undefined;
  let connectionProblem = "The gateway is still connecting to NATS.";
  const requireCache = () => {
    if (cache) return cache;
    throw new BusError(connectionProblem);
  };
  const app = createApp(settings, {
    env,
    log,
    authenticate: createAuthenticator(tokens),
    accessRules,
    requireCache,
    stopping: signal,
  });
  const server = createServer(getRequestListener(app.fetch)).setTimeout(IDLE_TIMEOUT_MS);
  server.maxConnections = MAX_CONNECTIONS;
  const url = await listen(server, settings, { mayUseAnyPort: LOCAL_STACK_VARIABLE in env });
  const findProblem = () => {
    if (signal.aborted) return "stopping";
    return cache?.bus.status === "connected" ? undefined : "NATS cannot be reached";
  };

  let stopHealth = () => {};
  try {
    stopHealth = await serveHealth(TERCET_HEALTH_PORT, { findProblem });
    log.info({ url }, "listening");
    const bus = await connectWithRetries("gateway", { env, signal }, (message) => {
      if (message !== connectionProblem) log.warn(message);
      connectionProblem = message;
    });
    if (!bus) return;
    accessRules.listenTo(bus);
    cache = new BusCache(bus);
    log.info({ url }, "ready");
    onReady(url);
    await whenAborted(signal);
  } finally {
    await close(server);
    await cache?.bus.close();
    stopHealth();
    log.info("stopped");
  }
}

/** Resolves to the gateway's URL. With `mayUseAnyPort`, a free port is used if none was set and the default port is taken. */
async function listen(
  server: Server,
  { host, port }: GatewaySettings,
  { mayUseAnyPort }: { mayUseAnyPort: boolean },
): Promise<string> {
  const listenOn = (portNumber: number) => once(server.listen(portNumber, host), "listening");
  await listenOn(port ?? DEFAULT_PORT)
    .catch((error: unknown) => (mayUseAnyPort && port === undefined ? listenOn(0) : Promise.reject(error)))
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
  // A connection that is busy now would be kept alive after its response, so idle connections are closed repeatedly.
  const idleCloseTimer = setInterval(() => server.closeIdleConnections(), 50);
  await sleep(SHUTDOWN_GRACE_MS, closed.signal);
  clearInterval(idleCloseTimer);
  server.closeAllConnections();
}
