export * from "./reading.ts";
export * from "./replies.ts";
export type { ModelRequest } from "./request.ts";
export * from "./server.ts";
