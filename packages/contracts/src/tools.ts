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

export const Tool = ToolDefinition.extend({ effect: Effect, approval: Approval });
export type Tool = z.infer<typeof Tool>;

/** What the executors can do. It is stored on the bus, and outlives them. */
export const Catalogue = z.object({
  tools: z.array(Tool),
  /** Servers that could not be reached, and tools that were set aside. */
  problems: z.array(z.string()),
});
export type Catalogue = z.infer<typeof Catalogue>;

/** A call that changed something, or may have. Calls that a tool reported as failed are not writes. */
export const Write = z.object({
  tool: z.string(),
  arguments: JsonObject,
  outcome: z.enum(["succeeded", "unknown"]),
});
export type Write = z.infer<typeof Write>;
