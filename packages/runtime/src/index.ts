export * from "./config.ts";
export { HttpAddress } from "./expansion.ts";
export * from "./files.ts";
export * from "./health.ts";
export * from "./json-schema-options.ts";
export * from "./meter.ts";
export * from "./metrics.ts";
export {
  type NoticeType,
  type OrchestratorConfig,
  orchestrationIn,
  termsIn,
  type Webhook,
} from "./orchestrator-config.ts";
export { DEAD_AFTER, Quarantine, SUSPECT_AFTER } from "./quarantine.ts";
export * from "./redaction.ts";
export * from "./role.ts";
export * from "./run-service.ts";
export type { Schedule } from "./schedule-config.ts";
export * from "./scrubbing.ts";
export { secretsOf, unresolvedVariablesOf } from "./secrets.ts";
export * from "./service.ts";
export * from "./settings.ts";
export * from "./spans.ts";
export { exportsTraces, isTracing } from "./telemetry.ts";
export { type ToolConfig, type ToolRule, type ToolServer, toolsIn } from "./tool-config.ts";
export * from "./trace-url.ts";
export * from "./workspace-config.ts";
