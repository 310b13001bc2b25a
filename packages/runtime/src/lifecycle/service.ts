import type { Environment } from "@tercet/base";
import { type Handler, type Peers, StopWatcher, type Transport } from "@tercet/bus";
import type { Config } from "@tercet/config";
import type { Presence, Service } from "@tercet/contracts";
import { type Logger, pino } from "pino";
import { Metrics } from "../telemetry/metrics.ts";

export type { Logger };

/** What a service is given. */
export interface ServiceContext {
  bus: Transport;
  log: Logger;
  stops: StopWatcher;
  metrics: Metrics;
  /** This process's name in claims and in `doctor`. */
  worker: string;
  /** How many calls it makes at once to one model or tool, or how many messages of one queue it handles. */
  slots: number;
  /** Aborts when the process is asked to stop. */
  signal: AbortSignal;
  /** Aborts when the grace period after that request is over, and unfinished work must be given up. */
  giveUpSignal: AbortSignal;
}

/** For a program that does a service's work itself, and keeps no logs or metrics. */
export function quietContext(bus: Transport, signal: AbortSignal): ServiceContext {
  const metrics = new Metrics("orchestrator", []);
  return {
    bus,
    log: pino({ level: "silent" }),
    stops: new StopWatcher(bus),
    metrics,
    worker: "local",
    slots: 1,
    signal,
    giveUpSignal: signal,
  };
}

export interface RoleHandler extends Handler {
  /** How many of its tasks wait for a model or a tool that is refusing calls or not answering. */
  countHeldUp(): number;
}

/** A handler for each queue that a service reads. */
export type Handlers = Record<string, Handler & Partial<RoleHandler>>;

/** Something done at the start, and then again after each pause. A failure is logged, and not fatal. */
export interface PeriodicJob {
  everyMs: number;
  run(): Promise<void>;
}

export interface StartedService {
  handlers: Handlers;
  periodicJobs?: PeriodicJob[];
  /** What the service adds to each announcement of itself. */
  status?(): Promise<Omit<Presence, "service" | "worker" | "slots" | "clock_skew_ms" | "leaving">>;
  /** For a service whose copies leave work to each other. */
  peers?: Peers;
  stop?(): Promise<void>;
}

export interface ServiceDefinition {
  name: Service;
  defaultSlots: number;
  /** Reads the service's part of the config, so that a mistake is reported before anything connects. */
  configure(
    config: Config,
    env: Environment,
    specialists: string[],
  ): (context: ServiceContext) => Promise<StartedService>;
}
