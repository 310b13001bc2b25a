export { serveHealth } from "./lifecycle/health.ts";
export { connectWithRetries, runService } from "./lifecycle/run-service.ts";
export {
  type Handlers,
  type Logger,
  type PeriodicJob,
  quietContext,
  type ServiceContext,
  type ServiceDefinition,
} from "./lifecycle/service.ts";
export { serviceSettingsFrom } from "./lifecycle/settings.ts";
export { AttemptTimeError, BudgetMeter } from "./tasks/budget-meter.ts";
export { CRASHES_BEFORE_DEAD_LETTER, CRASHES_BEFORE_QUARANTINE, Quarantine } from "./tasks/quarantine.ts";
export { type RoleDefinition, type TaskContext, UnusableAnswerError } from "./tasks/role.ts";
export { taskHandler } from "./tasks/task-handler.ts";
export { MAX_TASK_OUTPUT_BYTES } from "./tasks/task-outputs.ts";
export type { TaskSlot } from "./tasks/waiting-room.ts";
export { exportsTraces, traceUrl } from "./telemetry/destination.ts";
export { Metrics } from "./telemetry/metrics.ts";
export {
  contentAttributes,
  exportSpan,
  type FinishedSpan,
  formatTraceparent,
  inRunTrace,
  inSpan,
  openRunTrace,
  parseTraceparent,
  recordPastSpan,
  runAttributes,
  SpanKind,
} from "./telemetry/spans.ts";
export { isTracing, newSpanId } from "./telemetry/telemetry.ts";
