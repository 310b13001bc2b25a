import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import {
  announce,
  connectBus,
  type Environment,
  PRESENCE_INTERVAL_MS,
  pause,
  type StoredMessage,
  type Transport,
  work,
} from "@tercet/bus";
import { messageOf, type Presence, type Service } from "@tercet/contracts";
import { type Logger, pino } from "pino";
import type { Config } from "./config.ts";
import { settingsFrom } from "./settings.ts";
import { startTelemetry } from "./telemetry.ts";

export type { Logger };

/** What a service is given. */
export interface ServiceContext {
  bus: Transport;
  log: Logger;
  /** This process's name in claims and in `doctor`. */
  worker: string;
  /** Aborts when the process is asked to stop. */
  signal: AbortSignal;
  /** Aborts when the grace period after that is over. */
  deadline: AbortSignal;
}

/** What a service gives back: a handler for each queue that it reads. */
export interface StartedService {
  queues: Record<string, (message: StoredMessage) => Promise<void>>;
  hasModelCredentials?: boolean;
  stop?(): Promise<void>;
}

export interface ServiceDefinition {
  name: Service;
  defaultSlots: number;
  /** Reads the service's part of the config, so that a mistake is reported before anything connects. */
  configure(config: Config, env: Environment): (context: ServiceContext) => Promise<StartedService>;
}

export interface ServeOptions {
  config: Config;
  env: Environment;
  signal: AbortSignal;
  onReady(): void;
}

/** Runs a service until the signal aborts and its work in hand is finished or handed back. */
export async function runService(service: ServiceDefinition, options: ServeOptions): Promise<void> {
  const { config, env, signal } = options;
  const settings = settingsFrom(env);
  const start = service.configure(config, env);
  const slots = settings.TERCET_CONCURRENCY ?? service.defaultSlots;
  const worker = `${hostname().replace(/[^\w-]/g, "-")}-${process.pid}-${randomBytes(2).toString("hex")}`;
  const log = pino({ level: settings.LOG_LEVEL, base: { service: service.name, worker } });
  const warn = (text: string) => log.warn(text);
  const deadline = delayed(signal, settings.TERCET_GRACE_MS);
  // Every task in hand listens to them.
  setMaxListeners(0, signal, deadline);
  if (config.notice) warn(config.notice);

  const flushTraces = await startTelemetry(service.name, env);
  const bus = await connectBus(env, { name: `tercet-${service.name}`, leaseMs: settings.TERCET_LEASE_MS });
  let started: StartedService | undefined;
  try {
    started = await start({ bus, log, worker, signal, deadline });
    const queues = Object.entries(started.queues);
    for (const [queue] of queues) await bus.prepare(queue);
    const presence = {
      service: service.name,
      worker,
      slots,
      has_model_credentials: started.hasModelCredentials,
    };
    await announce(bus, { ...presence, leaving: false });
    log.info({ slots }, "ready");
    options.onReady();

    await Promise.all([
      ...queues.map(([queue, handle]) =>
        work(bus, { service: service.name, queue, slots, signal, handle, warn }),
      ),
      stayPresent(bus, presence, signal),
    ]);
  } finally {
    await started?.stop?.();
    await bus.close();
    await flushTraces().catch((error: unknown) => warn(`Traces were not exported: ${messageOf(error)}`));
  }
  log.info("stopped");
}

async function stayPresent(bus: Transport, presence: Omit<Presence, "leaving">, signal: AbortSignal) {
  while (!signal.aborted) {
    await pause(PRESENCE_INTERVAL_MS, signal);
    // A missed announcement only makes this worker look absent for a while.
    if (bus.connected) await announce(bus, { ...presence, leaving: signal.aborted }).catch(() => undefined);
  }
}

function delayed(signal: AbortSignal, delayMs: number): AbortSignal {
  const later = new AbortController();
  const start = () => setTimeout(() => later.abort(), delayMs).unref();
  if (signal.aborted) start();
  else signal.addEventListener("abort", start);
  return later.signal;
}
