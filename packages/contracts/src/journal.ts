import * as z from "zod";
import { ModelChoice } from "./blueprint.ts";
import { Compaction } from "./compaction.ts";
import { Pattern } from "./guardrails.ts";
import { Json, JsonObject } from "./json.ts";
import { Timestamp } from "./names.ts";
import { Report } from "./task.ts";
import { sumTallies, type ToolTally } from "./tool-tally.ts";
import { Effect, type RecordedWrite, ToolDefinition, ToolUse } from "./tools.ts";
import { addUsage, NO_USAGE, Usage } from "./usage.ts";
import { Changes } from "./workspace.ts";

const Claim = z.object({
  type: z.literal("claim"),
  task_id: z.string(),
  /** Of two copies of one task, the one with the higher stream sequence does the work. */
  task_sequence: z.number(),
  delivery: z.number(),
  worker: z.string(),
  at: Timestamp,
});
export type Claim = z.infer<typeof Claim>;

/** Everything a conversation starts with, so that it can be carried on unchanged. */
const Prompt = z.object({
  type: z.literal("prompt"),
  model: ModelChoice,
  system: z.string(),
  text: z.string(),
  tools: z.array(ToolDefinition),
  answer_schema: JsonObject,
  /** A longer tool result is shown as an excerpt. */
  max_result_bytes: z.int().optional(),
});
export type Prompt = z.infer<typeof Prompt>;

const Turn = z.object({
  type: z.literal("turn"),
  /** Content blocks as the API sent them. Thinking blocks must go back unchanged. */
  content: z.array(JsonObject),
  /** The calls whose arguments could not be read exactly, by their place in `content`. They are not made. */
  unusable_calls: z.array(z.object({ index: z.int(), reason: z.string() })).optional(),
  stop_reason: z.string(),
  stop_explanation: z.string().optional(),
  usage: Usage.omit({ working_time_ms: true }),
  duration_ms: z.number(),
});
export type Turn = z.infer<typeof Turn>;

/** What the service told the model about an answer that it could not use. */
const Correction = z.object({ type: z.literal("correction"), text: z.string() });

const ToolCall = ToolUse.extend({
  type: z.literal("tool_call"),
  effect: Effect,
  polling: z.boolean().optional(),
  /** The same each time this call is made again. */
  idempotency_key: z.string(),
  /** The request whose answer let it be made. */
  request_id: z.string().optional(),
  /** What was asked for, when a person changed it. `arguments` is always what was sent. */
  edited_from: JsonObject.optional(),
  /** What the person wrote when they let it be made. */
  remark: z.string().optional(),
});
export type ToolCall = z.infer<typeof ToolCall>;

export const Image = z.object({
  media_type: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
  data: z.string(),
});
export type Image = z.infer<typeof Image>;

const ToolResult = z.object({
  type: z.literal("tool_result"),
  call_id: z.string(),
  ok: z.boolean(),
  text: z.string(),
  structured: Json.optional(),
  images: z.array(Image).optional(),
  /** What the call did to the workspace. */
  files: Changes.optional(),
  /** Set when the tool was not called: the result is an earlier one, a person's word, or a refusal. */
  answered_by: z.enum(["record", "person", "service"]).optional(),
  /** From the service, to whoever reads the result. No check searches it. */
  note: z.string().optional(),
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
  /** What the service told the model when it was going round. */
  z.object({ type: z.literal("warning"), pattern: Pattern, text: z.string() }),
  Compaction,
  /** The accepted files, and those that the attempt starts with. */
  Changes.extend({ type: z.literal("files") }),
  /** The model's provider or the bus is at fault, and the worker is waiting it out. */
  z.object({ type: z.literal("backoff"), reason: z.string() }),
  /** A model call that ran into a time limit. */
  z.object({ type: z.literal("cut_off"), duration_ms: z.number() }),
  /** The worker left in good order, so its claim does not count against the task. */
  z.object({ type: z.literal("handed_back") }),
  z.object({ type: z.literal("report"), report: Report }),
]);
export type JournalEntry = z.infer<typeof JournalEntry>;

/** One message on a journal's subject. Its entries are stored together or not at all. */
export const JournalPage = z.object({
  /** Lets a writer whose acknowledgement was lost recognise its own page. */
  id: z.string(),
  at: Timestamp,
  entries: z.array(JournalEntry),
});
export type JournalPage = z.infer<typeof JournalPage>;

/** A journal as the code that works on a task sees it. */
export interface JournalWriter {
  readonly entries: readonly JournalEntry[];
  /** Resolves once these, and whatever was staged before them, are stored. */
  append(...entries: JournalEntry[]): Promise<void>;
  /** Adds an entry that is stored with the next append. Every act begins with an append, so none rests on what a crash could lose. */
  stage(entry: JournalEntry): void;
}

export type RecordedCall = ToolCall & { result?: ToolResult; was_interrupted?: boolean };

/** Each call with its result. A call that was made again after an interruption counts once. */
export function callsIn(entries: readonly JournalEntry[]): RecordedCall[] {
  const calls = new Map<string, RecordedCall>();
  for (const entry of entries) {
    if (entry.type === "tool_call")
      calls.set(entry.call_id, { result: undefined, was_interrupted: calls.has(entry.call_id), ...entry });
    const call = entry.type === "tool_result" && calls.get(entry.call_id);
    if (call) call.result = entry;
  }
  return [...calls.values()];
}

export function tallyCalls(entries: readonly JournalEntry[]): ToolTally[] {
  const tries = new Map<string, number>();
  for (const [index, entry] of entries.entries()) {
    // A try whose worker died or left says nothing of the tool.
    const wasLeft = ["claim", "handed_back"].includes(entries[index + 1]?.type ?? "");
    if (entry.type === "tool_call" && !wasLeft) tries.set(entry.call_id, (tries.get(entry.call_id) ?? 0) + 1);
  }
  const made = callsIn(entries).filter(({ call_id, result }) => tries.has(call_id) && !result?.answered_by);
  return sumTallies(
    made.map(({ call_id, tool, result }) => {
      const calls = tries.get(call_id) ?? 1;
      return {
        tool,
        calls,
        failures: calls - Number(result?.ok ?? false),
        time_ms: result?.duration_ms ?? 0,
      };
    }),
  );
}

/** A change to the workspace is no write: it goes when its attempt does. */
export const outlastsAttempt = ({ effect }: Pick<ToolCall, "effect">) =>
  effect === "write" || effect === "idempotent";

/** The files that an attempt started with, and then those after each call that changed them. */
export function checkpointsIn(entries: readonly JournalEntry[]): (Changes & { tool?: string })[] {
  return [
    ...entries.filter((entry) => entry.type === "files"),
    ...callsIn(entries).flatMap(({ tool, result }) => (result?.files ? [{ ...result.files, tool }] : [])),
  ];
}

/** A write counts from the moment its call is journaled, unless it failed or only recalled an earlier one. */
export function writesIn(entries: readonly JournalEntry[], attempt_id: string): RecordedWrite[] {
  return callsIn(entries)
    .filter(
      (call) =>
        outlastsAttempt(call) &&
        (call.result?.ok ? call.result.answered_by !== "record" : mayHaveWritten(call)),
    )
    .map(({ call_id, tool, arguments: args, edited_from, idempotency_key, result }) => ({
      attempt_id,
      call_id,
      idempotency_key,
      tool,
      arguments: args,
      edited_from,
      outcome: result?.ok ? "succeeded" : "unknown",
    }));
}

/** A repeat that fails says nothing about the try before it. */
export function mayHaveWritten({ effect, result, was_interrupted }: RecordedCall): boolean {
  return !result || (effect === "write" && !result.ok && was_interrupted === true);
}

const FROM_THE_RECORD =
  "[Answered from the record: this exact call succeeded earlier, and was not made again.]";

/** A result as models and people are shown it. */
export function resultText(result: ToolResult): string {
  return [...notesOn(result), result.text].join("\n");
}

export function notesOn({ answered_by, note }: ToolResult): string[] {
  return [...(answered_by === "record" ? [FROM_THE_RECORD] : []), ...(note ? [`[${note}]`] : [])];
}

export function usageIn(entries: readonly JournalEntry[]): Usage {
  return entries.reduce((sum, entry) => {
    if (!("duration_ms" in entry)) return sum;
    const timed = addUsage(sum, { working_time_ms: entry.duration_ms });
    return "usage" in entry && entry.usage ? addUsage(timed, entry.usage) : timed;
  }, NO_USAGE);
}

/** What one task wrote, across its deliveries, without what earlier resumptions wrote. */
export function entriesOfTask(entries: readonly JournalEntry[], taskId: string): readonly JournalEntry[] {
  const start = entries.findIndex((entry) => entry.type === "claim" && entry.task_id === taskId);
  return start < 0 ? [] : entries.slice(start);
}
