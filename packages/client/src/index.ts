export { ExactNumber, InputError } from "@tercet/base";
export { BusError, ForbiddenError, FullError, type Status } from "@tercet/bus";
export type {
  Erasure,
  Goal,
  InboxItem,
  LogEntry,
  RunEvent,
  RunResult,
  RunSummary,
  RunView,
} from "@tercet/contracts";
export type { Client } from "./client.ts";
export { type ClientOptions, connect } from "./connect.ts";
export { RunFailedError, type ZodSchema } from "./goals/typed-run.ts";
export type { Stats } from "./history/stats.ts";
export type { Trajectory } from "./history/trajectories.ts";
export type { ScheduleView } from "./operations/schedules.ts";
export type { RunUpdate } from "./runs/follow-run.ts";
export type { Stage } from "./runs/stages.ts";
