import * as z from "zod";
import { JsonObject } from "./json.ts";

export const Effect = z.enum(["read", "idempotent", "write"]);
export type Effect = z.infer<typeof Effect>;

export const Approval = z.enum(["always", "never"]);

/** A tool as a model is shown it. */
export const ToolDefinition = z.object({
  name: z.string(),
  description: z.string(),
  input_schema: JsonObject,
});
export type ToolDefinition = z.infer<typeof ToolDefinition>;

export const Tool = ToolDefinition.extend({
  effect: Effect,
  approval: Approval,
  /** The arguments that say which thing a write is about. Empty when nobody has said. */
  identity: z.array(z.string()),
});
export type Tool = z.infer<typeof Tool>;

/** What the executors can do. It is stored on the bus, and outlives them. */
export const Catalogue = z.object({
  tools: z.array(Tool),
  /** Servers that could not be reached, and tools that were set aside. */
  problems: z.array(z.string()),
  /** Some server has yet to answer for the first time, so planning waits. */
  starting: z.boolean().optional(),
});
export type Catalogue = z.infer<typeof Catalogue>;

/** A call that changed something, or may have. Calls that a tool reported as failed are not writes. */
export const Write = z.object({
  tool: z.string(),
  arguments: JsonObject,
  outcome: z.enum(["succeeded", "unknown"]),
});
export type Write = z.infer<typeof Write>;

/** A write, and where in the executor's journals it stands. */
export const RecordedWrite = Write.extend({ attempt_id: z.string(), call_id: z.string() });
export type RecordedWrite = z.infer<typeof RecordedWrite>;

/** A call that a model or a step asks for. */
export const ToolUse = z.object({ call_id: z.string(), tool: z.string(), arguments: JsonObject });
export type ToolUse = z.infer<typeof ToolUse>;

/** A call that cannot go on without a person. Its attempt waits, and holds no worker. */
export const Parked = z.object({
  kind: z.enum(["approval", "unknown_outcome"]),
  call: ToolUse,
  reason: z.string(),
});
export type Parked = z.infer<typeof Parked>;

/** What a person decided about a parked call. It is used once. */
export const Ruling = z.object({
  request_id: z.string(),
  call_id: z.string(),
  choice: z.enum(["approve", "deny", "done", "repeat"]),
  text: z.string().optional(),
});
export type Ruling = z.infer<typeof Ruling>;
