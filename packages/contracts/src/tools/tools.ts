import { JsonObject } from "@tercet/base";
import * as z from "zod";
import { Approval } from "./approval.ts";
import { Elicitation, ElicitationChoice } from "./elicitation.ts";
import { WriteRules } from "./write-rules.ts";
import { ShownWrite } from "./writes.ts";

export const Effect = z.enum(["read", "idempotent", "workspace", "write"]);
export type Effect = z.infer<typeof Effect>;

/** The longest tool name that the model's API is known to accept. A longer name from a server is shortened. */
export const MAX_TOOL_NAME_LENGTH = 64;

/** The executor's own tool, with which its model reads what an excerpt left out. */
export const READ_MORE_TOOL = "tercet__read_more";

/** The executor's own tools, with which its model finds and calls the tools that a step's `tools` leaves out. */
export const FIND_TOOLS_TOOL = "tercet__find_tools";
export const CALL_FOUND_TOOL = "tercet__call_tool";

/** The executor answers these itself. They reach no server, and their results are no evidence. */
export const EXECUTOR_TOOLS: readonly string[] = [READ_MORE_TOOL, FIND_TOOLS_TOOL, CALL_FOUND_TOOL];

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
  /** The schema that the model is shown, when the API would refuse the tool's own schema. */
  adapted: ToolDefinition.pick({ input_schema: true, wrapped: true }).optional(),
  /** The tool is meant to be called repeatedly with the same arguments, so the guardrails allow that. */
  polling: z.boolean().optional(),
  /** A browser tool that only a blueprint with `workspace.browser` gets. */
  on_request: z.boolean().optional(),
  effect: Effect,
  approval: Approval,
  ...WriteRules.shape,
});
export type Tool = z.infer<typeof Tool>;

/** What the executors can do. It is stored on the bus, and outlives them. */
export const DownServer = z.object({ server: z.string(), problem: z.string() });
export type DownServer = z.infer<typeof DownServer>;

export const Catalogue = z.object({
  tools: z.array(Tool),
  /** What servers say about how to use their tools. Each text goes only to a model that has one of its `tools`. */
  server_instructions: z
    .array(z.object({ server: z.string(), tools: z.array(z.string()), text: z.string() }))
    .optional(),
  /** Servers that could not be reached, and rules that do not fit. */
  problems: z.array(z.string()),
  /** The tools that were left out, and why. */
  warnings: z.array(z.string()).default([]),
  /** Why there are no browser tools. It matters only to a run that asks for them. */
  browser_problem: z.string().optional(),
  /** The servers among `problems` that could not be reached. */
  down_servers: z.array(DownServer).optional(),
  /** Some server has yet to answer for the first time, so planning waits. */
  starting: z.boolean().optional(),
});
export type Catalogue = z.infer<typeof Catalogue>;

/** A call that a model or a step asks for. */
export const ToolUse = z.object({ call_id: z.string(), tool: z.string(), arguments: JsonObject });
export type ToolUse = z.infer<typeof ToolUse>;

/** A call that failed with the arguments that a person had given in place of its own. */
export const FailedEdit = ToolUse.omit({ call_id: true }).extend({
  edited_from: JsonObject,
  error: z.string().describe("The beginning of it."),
});
export type FailedEdit = z.infer<typeof FailedEdit>;

/**
 * A tool call that needs a person's decision. The attempt is parked meanwhile: it keeps its journal, and occupies no
 * worker.
 */
export const PendingCall = z.object({
  kind: z.enum(["approval", "unknown_outcome", "elicitation"]),
  call: ToolUse,
  reason: z.string(),
  may_repeat: z.boolean().optional(),
  /** The earlier writes that the call may repeat, the most similar first. Writes of other scopes are left out. */
  earlier_writes: z.array(ShownWrite).optional(),
  /**
   * A fingerprint of each earlier write that the request is about. The person's decision covers only those writes, in
   * that state.
   */
  covers: z.array(z.string()).optional(),
  /** What edited arguments must fit. */
  input_schema: JsonObject.optional(),
  /** The attempt's latest calls before this one, each with its result, or the two ends of that. */
  evidence: z.array(z.string()).optional(),
  failed_edit: FailedEdit.optional(),
  /** What the call's server asks. */
  elicitation: Elicitation.optional(),
});
export type PendingCall = z.infer<typeof PendingCall>;

/** What a person decided about a pending call. A decision allows one try. */
export const CallRuling = z.object({
  request_id: z.string(),
  /** The call as the person saw it. The decision covers no other call. */
  call: ToolUse,
  choice: z.enum(["approve", "deny", "done", "repeat", ...ElicitationChoice.options]),
  text: z.string().optional(),
  /** To be used in place of the call's own. */
  arguments: JsonObject.optional(),
  /** What the person filled in, if they accepted a server's form. */
  values: JsonObject.optional(),
  /** The fingerprints from the pending call. An earlier write that is not among them needs a new decision. */
  covers: PendingCall.shape.covers,
  /** Set when the call is denied, or its server's question is cancelled, because nobody answered in time. */
  expired: z.boolean().optional(),
});
export type CallRuling = z.infer<typeof CallRuling>;
