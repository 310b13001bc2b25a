import type { Environment } from "@tercet/base";
import type { ExportHealth } from "./export-health.ts";
import {
  core,
  OtlpGrpcExporter,
  OtlpJsonExporter,
  OtlpProtobufExporter,
  tracing,
  ZipkinExporter,
} from "./telemetry-sdk.ts";

/**
 * A processor for each exporter that the environment names, so that one that is down holds up no other. The SDK would choose
 * the same, but it never says that an export has succeeded, and so a failure could not be cleared.
 */
export function watchedProcessorsFor(env: Environment, health: ExportHealth): tracing.SpanProcessor[] {
  const names = new Set((env.OTEL_TRACES_EXPORTER || "otlp").split(",").map((name) => name.trim()));
  return [...names]
    .filter((name) => name !== "" && name !== "none")
    .map((name) => {
      if (name === "console") return new tracing.SimpleSpanProcessor(new tracing.ConsoleSpanExporter());
      const exporter = exporterNamed(name, env);
      return new tracing.BatchSpanProcessor({
        export: (spans, onDone) =>
          exporter.export(spans, (result) => {
            if (result.code === core.ExportResultCode.SUCCESS) health.recordSuccess(name);
            else health.recordFailure(name, result.error);
            onDone(result);
          }),
        shutdown: () => exporter.shutdown(),
      });
    });
}

function exporterNamed(name: string, env: Environment): tracing.SpanExporter {
  if (name === "zipkin") return new ZipkinExporter();
  if (name !== "otlp") return unknownExporter(name);
  const protocol = (env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL)?.trim();
  if (protocol === "grpc") return new OtlpGrpcExporter();
  return protocol === "http/json" ? new OtlpJsonExporter() : new OtlpProtobufExporter();
}

/** A mistake about traces must not stop a service, and is told like any other failure to export. */
function unknownExporter(name: string): tracing.SpanExporter {
  const error = new Error(`OTEL_TRACES_EXPORTER has ${name}, and takes otlp, zipkin, console or none`);
  return {
    export: (_spans, onDone) => onDone({ code: core.ExportResultCode.FAILED, error }),
    shutdown: async () => {},
  };
}
