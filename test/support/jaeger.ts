import { expect, onTestFinished } from "vitest";
import { freePort } from "./files.ts";
import { launch } from "./processes.ts";

const UNUSED_LISTENERS = [
  "admin.http.",
  "collector.grpc-server.",
  "collector.http-server.",
  "http-server.",
  "processor.jaeger-binary.server-",
  "processor.jaeger-compact.server-",
  "processor.zipkin-compact.server-",
  "query.grpc-server.",
];

/** A real Jaeger on loopback. It takes spans in Zipkin's format, because older builds have no OTLP. */
export async function startJaeger(program) {
  const ports = {};
  for (const listener of ["query.http-server.", "collector.zipkin.", ...UNUSED_LISTENERS])
    ports[listener] = await freePort();
  const flags = Object.entries(ports).map(([listener, port]) => `--${listener}host-port=127.0.0.1:${port}`);
  const jaeger = launch(program, flags, { env: { JAEGER_DISABLED: "true" } });
  onTestFinished(() => jaeger.stop("SIGKILL"));

  const url = `http://127.0.0.1:${ports["query.http-server."]}`;
  const get = async (path) => (await (await fetch(`${url}/api/${path}`)).json()).data;
  await expect
    .poll(() =>
      get("services").then(
        () => true,
        () => jaeger.stderr,
      ),
    )
    .toBe(true);
  const endpoint = `http://127.0.0.1:${ports["collector.zipkin."]}/api/v2/spans`;
  const env = {
    OTEL_TRACES_EXPORTER: "zipkin",
    OTEL_EXPORTER_ZIPKIN_ENDPOINT: endpoint,
    OTEL_BSP_SCHEDULE_DELAY: "50",
  };
  const searchFor = (runId) =>
    `service=tercet-orchestrator&tags=${encodeURIComponent(JSON.stringify({ "tercet.run.id": runId }))}`;
  /** The spans of the trace that a search for the run's id finds, in the order in which they began. */
  const spansOf = async (runId) => plainSpansOf((await get(`traces?${searchFor(runId)}`))?.[0]);
  return { url, get, env, spansOf, searchUrlOf: (runId) => `${url}/search?${searchFor(runId)}` };
}

function plainSpansOf({ spans = [], processes } = {}) {
  const pathTo = (span) => {
    if (!span) return "?";
    const [parent] = span.references;
    const above = parent && pathTo(spans.find(({ spanID }) => spanID === parent.spanID));
    return above ? `${above} > ${span.operationName}` : span.operationName;
  };
  return spans
    .toSorted((a, b) => a.startTime - b.startTime)
    .map((span) => ({
      id: span.spanID,
      name: span.operationName,
      path: pathTo(span),
      service: processes[span.processID].serviceName,
      durationMs: span.duration / 1000,
      tags: Object.fromEntries(span.tags.map(({ key, value }) => [key, value])),
    }));
}
