export { BusError, ForbiddenError, FullError, type Status } from "@tercet/bus";
export { type Goal, InputError, type LogEntry, type RunEvent, type RunView } from "@tercet/contracts";
export { type Client, type ClientOptions, connect, type RunUpdate } from "./client.ts";
export type { InboxItem } from "./inbox.ts";
export type { Stage } from "./stages.ts";
