import { randomBytes } from "node:crypto";
import type { RequestListener } from "node:http";
import { DiagLogLevel, diag, metrics } from "@opentelemetry/api";
import { type Environment, tryParseJson } from "@tercet/base";
import type { Service } from "@tercet/contracts";
import { collectorUrlOf, exportsTraces } from "./destination.ts";
import { ExportHealth } from "./export-health.ts";
import { Metrics } from "./metrics.ts";

interface SpanIds {
  trace_id: string;
  span_id: string;
}

type Warn = (text: string) => void;

const WARN_EVERY_MS = 60_000;

let forcedIds: SpanIds | undefined;
let tracing = false;

/** Whether this process exports spans at all. */
export const isTracing = () => tracing;

/** Gives the span that `start` starts these ids. `start` must be synchronous. */
export function withIds<T>(ids: SpanIds, start: () => T): T {
  forcedIds = ids;
  try {
    return start();
  } finally {
    forcedIds = undefined;
  }
}

export const newTraceId = () => randomBytes(16).toString("hex");
export const newSpanId = () => randomBytes(8).toString("hex");

/** An endpoint for all signals is not enough, because Jaeger takes only traces. */
function exportsMetrics(env: Environment): boolean {
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || env.OTEL_METRICS_EXPORTER === "none") return false;
  return Boolean(env.OTEL_METRICS_EXPORTER || env.OTEL_EXPORTER_OTLP_METRICS_ENDPOINT);
}

export interface Telemetry {
  metrics: Metrics;
  exportHealth: ExportHealth;
  /** Answers a request for `/metrics`, if the service has a health port. */
  scrape?: RequestListener;
  /** Exports what is still buffered. */
  flush(): Promise<void>;
}

interface TelemetryListeners {
  warn: Warn;
  /** Called for each batch of spans that is lost. */
  onExportFailure(reason: string): void;
}

export async function startTelemetry(
  service: Service,
  env: Environment,
  { warn, onExportFailure }: TelemetryListeners,
): Promise<Telemetry> {
  const exportHealth = new ExportHealth(
    exportsTraces(env) ? collectorUrlOf(env) : undefined,
    onExportFailure,
  );
  const [sdk, prometheus] = await Promise.all([
    startExporting(service, env, { warn, exportHealth }),
    env.TERCET_HEALTH_PORT ? startPrometheus() : undefined,
  ]);
  const meters = [
    ...(exportsMetrics(env) ? [metrics.getMeter("tercet")] : []),
    ...(prometheus ? [prometheus.meter] : []),
  ];
  return {
    metrics: new Metrics(service, meters),
    exportHealth,
    scrape: prometheus?.scrape,
    flush: async () => sdk?.shutdown(),
  };
}

async function startExporting(
  service: Service,
  env: Environment,
  { warn, exportHealth }: { warn: Warn; exportHealth: ExportHealth },
) {
  if (!exportsTraces(env) && !exportsMetrics(env)) return undefined;
  if (!env.OTEL_LOG_LEVEL) warnOfFailures(warn, exportHealth);
  // Loading the SDK takes longer than the rest of a service's start.
  const { NodeSDK } = await import("./telemetry-sdk.ts");
  const { watchedProcessorsFor } = await import("./span-exporter.ts");
  const sdk = new NodeSDK({
    serviceName: env.OTEL_SERVICE_NAME || `tercet-${service}`,
    idGenerator: {
      generateTraceId: () => forcedIds?.trace_id ?? newTraceId(),
      generateSpanId: () => forcedIds?.span_id ?? newSpanId(),
    },
    // An empty list turns a signal off, and none leaves it to the environment.
    spanProcessors: exportsTraces(env) ? watchedProcessorsFor(env, exportHealth) : [],
    ...(!exportsMetrics(env) && { metricReaders: [] }),
    logRecordProcessors: [],
  });
  sdk.start();
  tracing = exportsTraces(env);
  return sdk;
}

/** Left alone, the SDK drops what it cannot export and says nothing. */
function warnOfFailures(warn: Warn, exportHealth: ExportHealth): void {
  let quietUntil = 0;
  function error(text: string): void {
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + WARN_EVERY_MS;
    // It passes an exception as JSON, with its stack.
    const { message, code } = Object(tryParseJson(text));
    warn(`Telemetry was not exported: ${message || code || text}`);
  }
  function onWarning(text: string): void {
    if (!text.startsWith("Dropped")) return;
    if (text.includes("maxQueueSize")) exportHealth.recordDrop();
    error(text);
  }
  diag.setLogger({ error, warn: onWarning, info() {}, debug() {}, verbose() {} }, DiagLogLevel.WARN);
}

/** A provider of its own, because a reader that is given to the SDK replaces those that the environment names. */
async function startPrometheus() {
  const { MeterProvider, PrometheusExporter } = await import("./prometheus-sdk.ts");
  const exporter = new PrometheusExporter({
    preventServerStart: true,
    withoutScopeInfo: true,
    withoutTargetInfo: true,
  });
  const scrape: RequestListener = (request, response) => exporter.getMetricsRequestHandler(request, response);
  return { meter: new MeterProvider({ readers: [exporter] }).getMeter("tercet"), scrape };
}
