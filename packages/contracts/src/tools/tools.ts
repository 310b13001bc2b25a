import { JsonObject } from "@tercet/base";
import * as z from "zod";
import { Approval } from "./approval.ts";
import { WriteRules } from "./write-rules.ts";
import { ShownWrite } from "./writes.ts";

export const Effect = z.enum(["read", "idempotent", "workspace", "write"]);
export type Effect = z.infer<typeof Effect>;

/** The longest that the model's API is safe with. A server's longer one is cut. */
export const MAX_TOOL_NAME_LENGTH = 64;

/** The executor's own tool, with which its model reads what an excerpt left out. */
export const READ_MORE_TOOL = "tercet__read_more";

/** A tool as a model is shown it. */
export const ToolDefinition = z.object({
  name: z.string(),
  description: z.string(),
  input_schema: JsonObject,
  /** The schema has the tool's own arguments inside its one argument, `arguments`. */
  wrapped: z.boolean().optional(),
});
export type ToolDefinition = z.infer<typeof ToolDefinition>;

/** Its `input_schema` is the tool's own, which calls are checked against. */
export const Tool = ToolDefinition.omit({ wrapped: true }).extend({
  /** What a model is shown in its place, when the API would refuse it. */
  adapted: ToolDefinition.pick({ input_schema: true, wrapped: true }).optional(),
  /** It is meant to be asked the same thing again and again. */
  polling: z.boolean().optional(),
  effect: Effect,
  approval: Approval,
  ...WriteRules.shape,
});
export type Tool = z.infer<typeof Tool>;

/** What the executors can do. It is stored on the bus, and outlives them. */
export const Catalogue = z.object({
  tools: z.array(Tool),
  /** Servers that could not be reached, and rules that do not fit. */
  problems: z.array(z.string()),
  /** Tools that were set aside. */
  warnings: z.array(z.string()).default([]),
  /** Some server has yet to answer for the first time, so planning waits. */
  starting: z.boolean().optional(),
});
export type Catalogue = z.infer<typeof Catalogue>;

/** A call that a model or a step asks for. */
export const ToolUse = z.object({ call_id: z.string(), tool: z.string(), arguments: JsonObject });
export type ToolUse = z.infer<typeof ToolUse>;

/** A call that cannot go on without a person. Its attempt waits, and holds no worker. */
export const PendingCall = z.object({
  kind: z.enum(["approval", "unknown_outcome"]),
  call: ToolUse,
  reason: z.string(),
  may_repeat: z.boolean().optional(),
  /** Those that the call may repeat, the most alike first. A write of another scope is not among them. */
  earlier_writes: z.array(ShownWrite).optional(),
  /** A mark for each earlier write that the request is about, as that write stood. */
  covers: z.array(z.string()).optional(),
  /** What edited arguments must fit. */
  input_schema: JsonObject.optional(),
});
export type PendingCall = z.infer<typeof PendingCall>;

/** What a person decided about a parked call. It is used once. */
export const CallDecision = z.object({
  request_id: z.string(),
  /** As it was shown. The ruling covers no other. */
  call: ToolUse,
  choice: z.enum(["approve", "deny", "done", "repeat"]),
  text: z.string().optional(),
  /** To be used in place of the call's own. */
  arguments: JsonObject.optional(),
  /** From the parked call. A write that is not among these needs an answer of its own. */
  covers: PendingCall.shape.covers,
  /** A denial because nobody answered. */
  expired: z.boolean().optional(),
});
export type CallDecision = z.infer<typeof CallDecision>;
