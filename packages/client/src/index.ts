export { BusError, ForbiddenError, FullError, type Status } from "@tercet/bus";
export {
  ExactNumber,
  type Goal,
  type InboxItem,
  InputError,
  type LogEntry,
  type RunEvent,
  type RunView,
} from "@tercet/contracts";
export type { Client } from "./client.ts";
export { type ClientOptions, connect } from "./connect.ts";
export type { Stats } from "./history/stats.ts";
export type { Trajectory } from "./history/trajectories.ts";
export type { ScheduleView } from "./operations/schedules.ts";
export type { RunUpdate } from "./runs/follow-run.ts";
export type { Stage } from "./runs/stages.ts";
