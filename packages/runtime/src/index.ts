export * from "./config.ts";
export * from "./files.ts";
export * from "./role.ts";
export * from "./run-service.ts";
export * from "./service.ts";
export * from "./settings.ts";
export * from "./spans.ts";
export { exportsTraces } from "./telemetry.ts";
export * from "./tool-config.ts";
