import type { Environment } from "@tercet/base";
import { exportsTraces } from "./telemetry.ts";

const JAEGER_UI_PORT = 16686;

/** Where to see a trace. Without `TERCET_JAEGER_URL`, the UI is taken to be on the collector's host. */
export function traceUrl(traceId: string, env: Environment): string | undefined {
  const collector =
    env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ||
    env.OTEL_EXPORTER_OTLP_ENDPOINT ||
    env.OTEL_EXPORTER_ZIPKIN_ENDPOINT ||
    "";
  const host = (URL.canParse(collector) && new URL(collector).hostname) || "localhost";
  const ui = env.TERCET_JAEGER_URL || (exportsTraces(env) && `http://${host}:${JAEGER_UI_PORT}`);
  return ui ? `${ui.replace(/\/$/, "")}/trace/${traceId}` : undefined;
}
