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
  return { url, get, env: { OTEL_TRACES_EXPORTER: "zipkin", OTEL_EXPORTER_ZIPKIN_ENDPOINT: endpoint } };
}
