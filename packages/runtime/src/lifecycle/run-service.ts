import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { setFlagsFromString } from "node:v8";
import { type Environment, messageOf, sleep, whenAborted } from "@tercet/base";
import {
  announcePresence,
  BusError,
  connectBus,
  consumeQueue,
  ForbiddenError,
  ignoreBusError,
  PRESENCE_INTERVAL_MS,
  readStatus,
  StopWatcher,
  type Transport,
} from "@tercet/bus";
import type { Config } from "@tercet/config";
import type { Service } from "@tercet/contracts";
import { pino } from "pino";
import type { ExportHealth } from "../telemetry/export-health.ts";
import { startTelemetry } from "../telemetry/telemetry.ts";
import { serveHealth } from "./health.ts";
import { releaseIdleMemoryJob } from "./idle-memory.ts";
import { Readiness } from "./readiness.ts";
import type { Handlers, PeriodicJob, ServiceContext, ServiceDefinition, StartedService } from "./service.ts";
import { serviceSettingsFrom } from "./settings.ts";

export interface ServeOptions {
  config: Config;
  env: Environment;
  /** The specialists that an executor serves. */
  specialists: string[];
  signal: AbortSignal;
  /** Called when the service first consumes. */
  onReady(): void;
  /** Called for each batch of spans that is lost, up to the last, which is exported as the service stops. */
  onExportFailure?(reason: string): void;
}

const MANY_SLOTS = 500;
const CONNECT_RETRY_MS = 250;
/** The time allowed after the grace period for recording how an unfinished call ended. */
const FINAL_RECORDING_MS = 3_000;

/** Runs a service until the signal aborts and the messages that it is handling are finished or handed back. */
export async function runService(service: ServiceDefinition, options: ServeOptions): Promise<void> {
  const { config, env, signal } = options;
  const settings = serviceSettingsFrom(env);
  const start = service.configure(config, env, options.specialists);
  const slots = settings.TERCET_CONCURRENCY ?? service.defaultSlots;
  // V8 lets a heap grow to four times what is live. Holding it closer costs a tenth more CPU, so it is for large heaps only.
  if (slots >= MANY_SLOTS) setFlagsFromString("--heap-growing-percent=40");
  const worker = `${hostname().replace(/[^\w-]/g, "-")}-${process.pid}-${randomBytes(2).toString("hex")}`;
  const log = pino({ level: settings.LOG_LEVEL, base: { service: service.name, worker } });
  const giveUpSignal = abortAfterDelay(signal, settings.TERCET_GRACE_MS);
  // Every running task listens to these two signals.
  setMaxListeners(0, signal, giveUpSignal);
  void whenAborted(signal).then(() => log.info("stopping"));

  const finished = new AbortController();
  let bus: Transport | undefined;
  let started: StartedService | undefined;
  const readiness = new Readiness(log, options.onReady);
  const findProblem = () => {
    if (signal.aborted) return "stopping";
    return readiness.problem ?? (bus?.status === "connected" ? undefined : "NATS cannot be reached");
  };
  const { metrics, exportHealth, scrape, flush } = await startTelemetry(service.name, env, {
    warn: (text) => log.warn(text),
    onExportFailure: (reason) => options.onExportFailure?.(reason),
  });
  void exportHealth.probeCollector();
  metrics.observeReadiness(() => findProblem() === undefined);
  const stopHealth = await serveHealth(settings.TERCET_HEALTH_PORT, {
    findProblem,
    scrape,
    readStatus:
      service.name === "orchestrator"
        ? () => (bus ? readStatus(bus) : Promise.reject(new BusError("not connected")))
        : undefined,
  });
  try {
    bus = await connectWithRetries(service.name, options, (problem) => readiness.set("start", problem));
    if (!bus) return;
    bus.onWarning((text) => log.warn(text));
    metrics.observeClock(bus.clock);
    const context = { bus, log, worker, slots, signal, giveUpSignal, metrics, stops: new StopWatcher(bus) };
    // The watcher runs until the very end, because only a stopped run may cut a write short, and a shutdown may not.
    if (service.name !== "orchestrator")
      context.stops.listen(finished.signal).catch((error: unknown) => log.warn(messageOf(error)));
    started = await start(context);
    const serving = serve(started, { ...context, name: service.name, readiness, exportHealth });
    await Promise.race([serving, whenAborted(abortAfterDelay(giveUpSignal, FINAL_RECORDING_MS))]);
  } finally {
    finished.abort();
    await Promise.all([started?.stop?.(), bus?.close()]);
    await flush().catch((error: unknown) => log.warn(`Telemetry was not exported: ${messageOf(error)}`));
    stopHealth();
    log.info("stopped");
  }
}

/** Services and NATS may start in any order. */
export async function connectWithRetries(
  name: string,
  { env, signal }: Pick<ServeOptions, "env" | "signal">,
  onProblem: (problem: string) => void,
): Promise<Transport | undefined> {
  while (!signal.aborted) {
    try {
      return await connectBus(env, { name: `tercet-${name}` });
    } catch (error) {
      if (!(error instanceof BusError)) throw error;
      onProblem(error.message);
      await sleep(CONNECT_RETRY_MS, signal);
    }
  }
  return undefined;
}

async function serve(
  started: StartedService,
  context: ServiceContext & { name: Service; readiness: Readiness; exportHealth: ExportHealth },
) {
  const { bus, log, worker, signal, metrics, name: service, slots, readiness, exportHealth } = context;
  const { peers } = started;
  async function announce() {
    const status = await started.status?.();
    const presence = {
      service,
      worker,
      slots,
      ...status,
      held_up: countHeldUpByQueue(started.handlers),
      clock_skew_ms: bus.clock.skewMs,
      trace_export_failure: exportHealth.failure,
      leaving: signal.aborted,
    };
    // A missed announcement only makes this worker look absent for a while.
    await announcePresence(bus, presence).catch(ignoreBusError);
  }
  await announce();
  await peers?.waitToBeKnown((await started.status?.())?.config_hash, signal).catch(ignoreBusError);
  const periodicJobs = [
    { everyMs: PRESENCE_INTERVAL_MS, run: announce },
    { everyMs: PRESENCE_INTERVAL_MS, run: () => exportHealth.probeCollector() },
    releaseIdleMemoryJob(),
    ...(peers ? [{ everyMs: PRESENCE_INTERVAL_MS, run: () => peers.reread() }] : []),
    ...(started.periodicJobs ?? []),
  ];

  const queues = Object.entries(started.handlers);
  for (const [queue] of queues) readiness.expect(queue);
  readiness.set("start", undefined);
  const warn = (text: string) => log.warn(text);
  await Promise.all([
    ...queues.map(([queue, handler]) =>
      consumeQueue(bus, {
        service,
        queue,
        slots,
        signal,
        ...handler,
        handle(message) {
          // A task's wait lasts until it has a slot, so a role records that itself.
          if (service === "orchestrator" && message.deliveries === 1)
            metrics.recordQueueWait(bus.clock.now() - message.stored_at_ms);
          return handler.handle(message);
        },
        warn,
        onHealth: (problem) => readiness.set(queue, problem),
      }),
    ),
    ...periodicJobs.map((job) => repeatJob(job, context)),
  ]);
  await announce();
}

function countHeldUpByQueue(handlers: Handlers): Record<string, number> | undefined {
  const counts = Object.entries(handlers).flatMap(([queue, { countHeldUp }]) =>
    countHeldUp ? [[queue, countHeldUp()] as const] : [],
  );
  return counts.some(([, count]) => count > 0) ? Object.fromEntries(counts) : undefined;
}

async function repeatJob({ everyMs, run }: PeriodicJob, { bus, log, signal }: ServiceContext): Promise<void> {
  for (; !signal.aborted; await sleep(everyMs, signal)) {
    // A bus that is down has been reported already, by the workers.
    await bus.clock
      .sync()
      .then(run)
      .catch((error: unknown) =>
        log[error instanceof BusError && !(error instanceof ForbiddenError) ? "debug" : "warn"](
          messageOf(error),
        ),
      );
  }
}

function abortAfterDelay(signal: AbortSignal, delayMs: number): AbortSignal {
  const later = new AbortController();
  void whenAborted(signal).then(() => setTimeout(() => later.abort(), delayMs).unref());
  return later.signal;
}
