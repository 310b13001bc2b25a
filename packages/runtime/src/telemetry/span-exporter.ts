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
 * The exporters that the environment names, as one. The SDK would choose the same, but it never says that an export has
 * succeeded, and so a failure could not be cleared.
 */
export function watchedExporterFor(env: Environment, health: ExportHealth): tracing.SpanExporter {
  const names = new Set((env.OTEL_TRACES_EXPORTER || "otlp").split(",").map((name) => name.trim()));
  const exporters = [...names].filter(Boolean).map((name) => exporterNamed(name, env));
  return {
    export(spans, onDone) {
      const exporting = exporters.map(
        (exporter) => new Promise<core.ExportResult>((resolve) => exporter.export(spans, resolve)),
      );
      void Promise.all(exporting)
        .then(
          (results) => results.find(({ code }) => code !== core.ExportResultCode.SUCCESS),
          (error: Error) => ({ code: core.ExportResultCode.FAILED, error }),
        )
        .then((failed) => {
          if (failed) health.recordFailure(failed.error);
          else health.recordSuccess();
          onDone(failed ?? { code: core.ExportResultCode.SUCCESS });
        });
    },
    async shutdown() {
      await Promise.all(exporters.map((exporter) => exporter.shutdown()));
    },
  };
}

function exporterNamed(name: string, env: Environment): tracing.SpanExporter {
  if (name === "zipkin") return new ZipkinExporter();
  if (name === "console") return new tracing.ConsoleSpanExporter();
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
