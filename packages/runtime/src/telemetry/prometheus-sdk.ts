// A module of our own to import lazily: a bundled CommonJS package has no named exports at run time.
export { PrometheusExporter } from "@opentelemetry/exporter-prometheus";
export { MeterProvider } from "@opentelemetry/sdk-metrics";
