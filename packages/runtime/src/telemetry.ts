import { randomBytes } from "node:crypto";
import type { Environment } from "@tercet/bus";
import type { Service } from "@tercet/contracts";

interface SpanIds {
  trace_id: string;
  span_id: string;
}

let forcedIds: SpanIds | undefined;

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

/** The SDK's own default is to export to localhost. Tercet exports only where it is told to. */
export function exportsTraces(env: Environment): boolean {
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || env.OTEL_TRACES_EXPORTER === "none") return false;
  return Boolean(
    env.OTEL_TRACES_EXPORTER || env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT,
  );
}

/** Resolves to a function that exports what is still buffered. */
export async function startTelemetry(service: Service, env: Environment): Promise<() => Promise<void>> {
  if (!exportsTraces(env)) return async () => {};
  // Loading the SDK takes longer than the rest of a service's start.
  const { NodeSDK } = await import("./telemetry-sdk.ts");
  const sdk = new NodeSDK({
    serviceName: env.OTEL_SERVICE_NAME || `tercet-${service}`,
    idGenerator: {
      generateTraceId: () => forcedIds?.trace_id ?? newTraceId(),
      generateSpanId: () => forcedIds?.span_id ?? newSpanId(),
    },
    metricReaders: [],
    logRecordProcessors: [],
  });
  sdk.start();
  return () => sdk.shutdown();
}
