import type { Environment } from "@tercet/base";

const JAEGER_UI_PORT = 16686;

/** The SDK's own default is to export to localhost. Tercet exports only where it is told to. */
export function exportsTraces(env: Environment): boolean {
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || env.OTEL_TRACES_EXPORTER === "none") return false;
  return Boolean(
    env.OTEL_TRACES_EXPORTER || env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT,
  );
}

/** Where spans are sent, if the environment gives an address for the exporter that it chooses. */
export function collectorUrlOf(env: Environment): URL | undefined {
  const exporters = env.OTEL_TRACES_EXPORTER || "otlp";
  const address =
    (exporters.includes("otlp") &&
      (env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT)) ||
    (exporters.includes("zipkin") && env.OTEL_EXPORTER_ZIPKIN_ENDPOINT) ||
    "";
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.hostname ? url : undefined;
}

/** Where to see a trace. Without `TERCET_JAEGER_URL`, the UI is taken to be on the collector's host. */
export function traceUrl(traceId: string, env: Environment): string | undefined {
  const host = collectorUrlOf(env)?.hostname ?? "localhost";
  const ui = env.TERCET_JAEGER_URL || (exportsTraces(env) && `http://${host}:${JAEGER_UI_PORT}`);
  return ui ? `${ui.replace(/\/$/, "")}/trace/${traceId}` : undefined;
}
