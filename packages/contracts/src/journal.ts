import * as z from "zod";
import { ModelChoice } from "./blueprint.ts";
import { Compaction } from "./compaction.ts";
import { Pattern } from "./guardrails.ts";
import { Json, JsonObject } from "./json.ts";
import { Timestamp } from "./names.ts";
import { Report } from "./task.ts";
import { sumTallies, type ToolTally } from "./tool-tally.ts";
import { Effect, ToolDefinition, ToolUse } from "./tools.ts";
import { addUsage, NO_USAGE, Usage } from "./usage.ts";
import { Changes } from "./workspace.ts";
import { ClaimedWrite } from "./writes.ts";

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

const CallUsage = Usage.omit({ working_time_ms: true });

const Turn = z.object({
  type: z.literal("turn"),
  /** Content blocks as the API sent them. Thinking blocks must go back unchanged. */
  content: z.array(JsonObject),
  /** The calls whose arguments could not be read exactly, by their place in `content`. They are not made. */
  unusable_calls: z.array(z.object({ index: z.int(), reason: z.string() })).optional(),
  stop_reason: z.string(),
  stop_explanation: z.string().optional(),
  usage: CallUsage,
  duration_ms: z.number(),
});
export type Turn = z.infer<typeof Turn>;

/** What a model call has used so far. It has no `usage` if the provider has not taken the request on. */
const Spending = z.object({ usage: CallUsage.optional(), duration_ms: z.number() });
export type Spending = z.infer<typeof Spending>;

/** A model call is still open. This counts until the next entry about the call replaces it, which a worker that dies never writes. */
const CallInProgress = Spending.extend({ type: z.literal("call_in_progress") });

/** A model call that began and gave no turn. */
const BrokenCall = Spending.extend({
  type: z.literal("broken_call"),
  /** `refused` is an error that another try would not mend. `abandoned` means that the run or the worker stopped. */
  cause: z.enum(["broke", "stalled", "refused", "abandoned"]),
  reason: z.string(),
});
export type BrokenCall = z.infer<typeof BrokenCall>;

/** A model call that ran into a time limit. */
const CutOff = Spending.extend({ type: z.literal("cut_off") });

/** How one model call ended. */
export type CallEnding = Turn | BrokenCall | z.infer<typeof CutOff>;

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
  /** The tool's `confirm` did not show this write just before it was sent. */
  was_absent_before: z.boolean().optional(),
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
  /**
   * Set when the tool was not called. The result is then that of this step's earlier attempt, that of another write
   * which a person counted for this call, what `confirm` found, a person's word, or the service's own.
   */
  answered_by: z.enum(["record", "earlier_write", "confirm", "person", "service"]).optional(),
  /** The call is known to have changed nothing. */
  not_made: z.boolean().optional(),
  /** From the service, to whoever reads the result. No check searches it. */
  note: z.string().optional(),
  duration_ms: z.number(),
});
export type ToolResult = z.infer<typeof ToolResult>;

/** One try at a call has failed, and the call is not over. */
const FailedTry = z.object({
  type: z.literal("failed_try"),
  call_id: z.string(),
  failure: z.enum(["not_made", "error", "no_answer"]),
  text: z.string(),
});
export type FailedTry = z.infer<typeof FailedTry>;

/** The service's own read, by a tool's `confirm`, on behalf of the call that is named. */
const Confirmation = ToolUse.extend({
  type: z.literal("confirmation"),
  /** Of the write that was looked for. Absent for the look before a write is sent. */
  idempotency_key: z.string().optional(),
  ok: z.boolean(),
  text: z.string(),
  structured: Json.optional(),
  shows_it_was_made: z.boolean(),
  duration_ms: z.number(),
});
export type Confirmation = z.infer<typeof Confirmation>;

/** Where the workspace's files hold a secret of the executor's. Whoever has the files can then hide it, without being told it. */
const SecretPlace = z.object({
  name: z.string(),
  /** A git blob, and a range of its bytes. */
  object: z.string().regex(/^[0-9a-f]{40}$/),
  start: z.int(),
  end: z.int(),
  /** How those bytes are read as text. */
  charset: z.enum(["utf8", "latin1", "utf16le", "utf16be"]).default("utf8"),
  /** How that text stands for the secret. With `one_line`, it is only a line of a secret that has several. */
  encoding: z.enum(["plain", "json", "json_in_json", "url", "base64", "one_line"]).default("plain"),
});
export type SecretPlace = z.infer<typeof SecretPlace>;

export const JournalEntry = z.discriminatedUnion("type", [
  Claim,
  Prompt,
  Turn,
  Correction,
  ToolCall,
  ToolResult,
  FailedTry,
  Confirmation,
  /** What the claims on the bus showed when a call was decided. A replay has no other way to know. */
  z.object({ type: z.literal("claimed_writes"), call_id: z.string(), writes: z.array(ClaimedWrite) }),
  /** What the service told the model when it was going round. */
  z.object({ type: z.literal("warning"), pattern: Pattern, text: z.string() }),
  Compaction,
  /** The accepted files, and those that the attempt starts with. */
  Changes.extend({ type: z.literal("files") }),
  z.object({
    type: z.literal("secrets_in_files"),
    places: z.array(SecretPlace),
    /** Of all the secrets in the executor's config, in the files or not. Whoever saves the run must have a value for each. */
    names: z.array(z.string()).optional(),
  }),
  /** The model's provider or the bus is at fault, and the worker is waiting it out. */
  z.object({ type: z.literal("backoff"), reason: z.string() }),
  CallInProgress,
  BrokenCall,
  CutOff,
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

export type RecordedCall = ToolCall & {
  result?: ToolResult;
  /** The tries that may have reached the tool and had their effect. */
  sent: ToolCall[];
  /** Of its latest try. */
  failed_try?: FailedTry;
  /** The latest look for a write that had been sent. */
  confirmation?: Confirmation;
};

/** Each call with its result. A call that was made again after an interruption counts once. */
export function callsIn(entries: readonly JournalEntry[]): RecordedCall[] {
  const calls = new Map<string, RecordedCall>();
  for (const entry of entries) {
    if (!("call_id" in entry)) continue;
    const call = calls.get(entry.call_id);
    if (entry.type === "tool_call")
      calls.set(entry.call_id, {
        ...entry,
        sent: [...(call?.sent ?? []), entry],
        confirmation: call?.confirmation,
      });
    if (!call) continue;
    if (entry.type === "tool_result") call.result = entry;
    if (entry.type === "failed_try") call.failed_try = entry;
    if (entry.type === "confirmation" && entry.idempotency_key) call.confirmation = entry;
    if (takesBackItsTry(entry)) call.sent.pop();
  }
  return [...calls.values()];
}

const takesBackItsTry = (entry: JournalEntry) =>
  entry.type === "tool_result"
    ? entry.not_made || entry.answered_by
    : entry.type === "failed_try" && entry.failure === "not_made";

export function tallyCalls(entries: readonly JournalEntry[]): ToolTally[] {
  const tallies = entries
    .filter(({ type }) => type !== "backoff")
    .flatMap((entry, index, kept): ToolTally[] => {
      if (entry.type !== "tool_call") return [];
      const next = kept[index + 1];
      const result = next?.type === "tool_result" ? next : undefined;
      // A try that never reached the tool, or whose worker died or left, says nothing of the tool.
      const wasLeft = next?.type === "claim" || next?.type === "handed_back";
      if (wasLeft || result?.answered_by || (next?.type === "failed_try" && next.failure === "not_made"))
        return [];
      return [
        { tool: entry.tool, calls: 1, failures: Number(!result?.ok), time_ms: result?.duration_ms ?? 0 },
      ];
    });
  return sumTallies(tallies);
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

export function secretPlacesIn(entries: readonly JournalEntry[]): SecretPlace[] {
  return entries.flatMap((entry) => (entry.type === "secrets_in_files" ? entry.places : []));
}

export function secretNamesIn(entries: readonly JournalEntry[]): string[] {
  return [...new Set(entries.flatMap((entry) => (entry.type === "secrets_in_files" && entry.names) || []))];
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

const ABOUT_A_MODEL_CALL = new Set<JournalEntry["type"] | undefined>([
  "call_in_progress",
  "turn",
  "broken_call",
  "cut_off",
  "compaction",
]);

/** The entries with only the last one about each model call. Nothing else is journaled while a call is open. */
export function withoutReplacedProgress(entries: readonly JournalEntry[]): JournalEntry[] {
  return entries.filter(
    ({ type }, index) => type !== "call_in_progress" || !ABOUT_A_MODEL_CALL.has(entries[index + 1]?.type),
  );
}

export function usageIn(entries: readonly JournalEntry[]): Usage {
  return withoutReplacedProgress(entries).reduce((sum, entry) => {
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
