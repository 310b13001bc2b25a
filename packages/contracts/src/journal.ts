import * as z from "zod";
import { ModelChoice } from "./blueprint.ts";
import { Json, JsonObject } from "./json.ts";
import { Timestamp } from "./names.ts";
import { Report } from "./task.ts";
import { Effect, ToolDefinition, type Write } from "./tools.ts";
import { addUsage, NO_USAGE, Usage } from "./usage.ts";

const Claim = z.object({
  type: z.literal("claim"),
  task_id: z.string(),
  /** Of two copies of one task, the one with the higher stream sequence does the work. */
  task_sequence: z.number(),
  worker: z.string(),
  at: Timestamp,
});

/** Everything a conversation starts with, so that it can be carried on unchanged. */
const Prompt = z.object({
  type: z.literal("prompt"),
  model: ModelChoice,
  system: z.string(),
  text: z.string(),
  tools: z.array(ToolDefinition),
  answer_schema: JsonObject,
});
export type Prompt = z.infer<typeof Prompt>;

const Turn = z.object({
  type: z.literal("turn"),
  /** Content blocks as the API sent them. Thinking blocks must go back unchanged. */
  content: z.array(JsonObject),
  stop_reason: z.string(),
  stop_explanation: z.string().optional(),
  usage: Usage,
  duration_ms: z.number(),
});
export type Turn = z.infer<typeof Turn>;

/** What the service told the model about an answer that it could not use. */
const Correction = z.object({ type: z.literal("correction"), text: z.string() });

const ToolCall = z.object({
  type: z.literal("tool_call"),
  call_id: z.string(),
  tool: z.string(),
  arguments: JsonObject,
  effect: Effect,
});
export type ToolCall = z.infer<typeof ToolCall>;

const ToolResult = z.object({
  type: z.literal("tool_result"),
  call_id: z.string(),
  ok: z.boolean(),
  text: z.string(),
  structured: Json.optional(),
  duration_ms: z.number(),
});
export type ToolResult = z.infer<typeof ToolResult>;

export const JournalEntry = z.discriminatedUnion("type", [
  Claim,
  Prompt,
  Turn,
  Correction,
  ToolCall,
  ToolResult,
  z.object({ type: z.literal("report"), report: Report }),
]);
export type JournalEntry = z.infer<typeof JournalEntry>;

/** One message on a journal's subject. Its entries are stored together or not at all. */
export const JournalPage = z.object({ at: Timestamp, entries: z.array(JournalEntry) });
export type JournalPage = z.infer<typeof JournalPage>;

/** A journal as the code that works on a task sees it. */
export interface JournalWriter {
  readonly entries: readonly JournalEntry[];
  append(...entries: JournalEntry[]): Promise<void>;
}

export type RecordedCall = ToolCall & { result?: ToolResult };

/** Each call with its result. A call that was made again after an interruption counts once. */
export function callsIn(entries: readonly JournalEntry[]): RecordedCall[] {
  const calls = new Map<string, RecordedCall>();
  for (const entry of entries) {
    if (entry.type === "tool_call") calls.set(entry.call_id, { ...entry });
    const call = entry.type === "tool_result" && calls.get(entry.call_id);
    if (call) call.result = entry;
  }
  return [...calls.values()];
}

export function writesIn(entries: readonly JournalEntry[]): Write[] {
  return callsIn(entries)
    .filter((call) => call.effect !== "read" && call.result?.ok !== false)
    .map((call) => ({
      tool: call.tool,
      arguments: call.arguments,
      outcome: call.result ? "succeeded" : "unknown",
    }));
}

export function usageIn(entries: readonly JournalEntry[]): Usage {
  return entries.reduce((sum, entry) => (entry.type === "turn" ? addUsage(sum, entry.usage) : sum), NO_USAGE);
}
