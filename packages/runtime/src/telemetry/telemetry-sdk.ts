// A module of our own to import lazily: a bundled CommonJS package has no named exports at run time.
export { OTLPTraceExporter as OtlpGrpcExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
export { OTLPTraceExporter as OtlpJsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
export { OTLPTraceExporter as OtlpProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
export { ZipkinExporter } from "@opentelemetry/exporter-zipkin";
export { core, NodeSDK, tracing } from "@opentelemetry/sdk-node";
