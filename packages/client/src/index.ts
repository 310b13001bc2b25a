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
export { type Client, type ClientOptions, connect, type RunUpdate } from "./client.ts";
export type { ScheduleView } from "./schedules.ts";
export type { Stage } from "./stages.ts";
export type { Stats } from "./stats.ts";
export type { Trajectory } from "./trajectories/trajectories.ts";
