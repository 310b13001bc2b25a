import { Json, JsonObject } from "@tercet/base";
import * as z from "zod";
import { ModelChoice } from "../blueprints/blueprint.ts";
import { LoopPattern } from "../blueprints/guardrails.ts";
import { WorkspaceChanges } from "../goals/workspace.ts";
import { Elicitation, ElicitationChoice, QuestionRound } from "../tools/elicitation.ts";
import { Effect, ToolDefinition, ToolUse } from "../tools/tools.ts";
import { ClaimedWrite } from "../tools/writes.ts";
import { Timestamp } from "../values/names.ts";
import { Usage } from "../values/usage.ts";
import { Compaction } from "./compaction.ts";
import { WriteCheck } from "./judgement.ts";
import { Report } from "./report.ts";

const TaskClaim = z.object({
  type: z.literal("claim"),
  task_id: z.string(),
  /** Of two copies of one task, the one with the higher stream sequence does the work. */
  task_sequence: z.number(),
  delivery: z.number(),
  worker: z.string(),
  at: Timestamp,
});
export type TaskClaim = z.infer<typeof TaskClaim>;

export const Image = z.object({
  media_type: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
  data: z.string(),
});
export type Image = z.infer<typeof Image>;

/** Everything a conversation starts with, so that it can be carried on unchanged. */
const Prompt = z.object({
  type: z.literal("prompt"),
  model: ModelChoice,
  system: z.string(),
  /**
   * Opens the first message, as a block that is cached by itself. Like `system`, it is the same for many runs, and holds
   * nothing of this run's own.
   */
  preamble: z.string().optional(),
  text: z.string(),
  /** These follow the text, each after its label. */
  images: z.array(Image.extend({ label: z.string() })).optional(),
  tools: z.array(ToolDefinition),
  answer_schema: JsonObject,
  /** A longer tool result is shown as an excerpt. */
  max_result_bytes: z.int().optional(),
});
export type Prompt = z.infer<typeof Prompt>;

const HEAD_FIELDS = { system: true, preamble: true, tools: true, answer_schema: true } as const;

/** The fields of a prompt that many runs share. They outlast an erasure, so they must hold nothing of a run's own. */
export const PromptHead = Prompt.pick(HEAD_FIELDS);
export type PromptHead = z.infer<typeof PromptHead>;

/** A prompt as a page of format 2 has it. */
export const StoredPrompt = Prompt.omit(HEAD_FIELDS).extend({
  head: z.string().describe("The name of the blob that holds the prompt's other fields, as JSON."),
});

const CallUsage = Usage.omit({ working_time_ms: true });

const Turn = z.object({
  type: z.literal("turn"),
  /** Content blocks as the API sent them. Thinking blocks must go back unchanged. */
  content: z.array(JsonObject),
  /** The calls whose arguments could not be read exactly, by their place in `content`. They are not made. */
  unusable_calls: z.array(z.object({ index: z.int(), reason: z.string() })).optional(),
  stop_reason: z.string(),
  stop_explanation: z.string().optional(),
  /** Set if the turn was truncated and its model can write more. Later requests have this `max_tokens`. */
  raised_max_tokens: z.int().optional(),
  usage: CallUsage,
  duration_ms: z.number(),
});
export type Turn = z.infer<typeof Turn>;

/** What a model call has used so far. `usage` is absent until the provider has accepted the request. */
const ModelCallSpending = z.object({ usage: CallUsage.optional(), duration_ms: z.number() });
export type ModelCallSpending = z.infer<typeof ModelCallSpending>;

/**
 * The usage of a model call that has not ended. The next entry about the same call replaces it. If the worker dies
 * first, this entry is what counts.
 */
const ModelCallInProgress = ModelCallSpending.extend({ type: z.literal("call_in_progress") });

/** A model call that began and gave no turn. */
const BrokenModelCall = ModelCallSpending.extend({
  type: z.literal("broken_call"),
  /** `refused` is an error that another try would not fix. `abandoned` means that the run or the worker was stopped. */
  cause: z.enum(["broke", "stalled", "refused", "abandoned"]),
  reason: z.string(),
});
export type BrokenModelCall = z.infer<typeof BrokenModelCall>;

/** A model call that ran into a time limit. */
const CutOffModelCall = ModelCallSpending.extend({ type: z.literal("cut_off") });

/** How one model call ended. */
export type ModelCallEnding = Turn | BrokenModelCall | z.infer<typeof CutOffModelCall>;

/** What the service told the model about an answer that it could not use. */
const Correction = z.object({ type: z.literal("correction"), text: z.string() });

export const ToolCall = ToolUse.extend({
  type: z.literal("tool_call"),
  effect: Effect,
  polling: z.boolean().optional(),
  /** The same each time this call is made again. */
  idempotency_key: z.string(),
  /** The request in which a person allowed this call. */
  request_id: z.string().optional(),
  /** What was asked for, when a person changed it. `arguments` is always what was sent. */
  edited_from: JsonObject.optional(),
  /** What the person wrote when they allowed the call. */
  remark: z.string().optional(),
  /** The tool's `confirm` did not show this write just before it was sent. */
  was_absent_before: z.boolean().optional(),
});
export type ToolCall = z.infer<typeof ToolCall>;

/** How much of a call's `duration_ms` an earlier entry has too, because the two calls ran at the same time. */
const overlap_ms = z.number().optional();

export const ToolResult = z.object({
  type: z.literal("tool_result"),
  call_id: z.string(),
  ok: z.boolean(),
  text: z.string(),
  structured: Json.optional(),
  images: z.array(Image).optional(),
  /** What the call did to the workspace. */
  files: WorkspaceChanges.optional(),
  /**
   * Set when the tool was not called, to say where the result came from: an earlier attempt of this step (`record`),
   * another write that a person counted for this call (`earlier_write`), the tool's `confirm` read, a person's answer,
   * the critic's write check, or the service itself.
   */
  answered_by: z.enum(["record", "earlier_write", "confirm", "person", "critic", "service"]).optional(),
  /** The call is known to have changed nothing. */
  not_made: z.boolean().optional(),
  /** A remark from the service to the reader of the result. Criteria do not search it. */
  note: z.string().optional(),
  duration_ms: z.number(),
  overlap_ms,
});
export type ToolResult = z.infer<typeof ToolResult>;

/** One try at a tool call failed, and the call has no result yet. It may be tried again, or put to a person. */
export const FailedTry = z.object({
  type: z.literal("failed_try"),
  call_id: z.string(),
  failure: z.enum(["not_made", "error", "no_answer"]),
  text: z.string(),
});
export type FailedTry = z.infer<typeof FailedTry>;

/** A call's server has asked something of a person, and the call has no result yet. */
const ServerQuestions = QuestionRound.extend({
  type: z.literal("server_questions"),
  call_id: z.string(),
  duration_ms: z.number(),
  overlap_ms,
  /** The task's `times_restored` when the server asked. */
  times_restored: z.number().optional(),
});
export type ServerQuestions = z.infer<typeof ServerQuestions>;

/** A person's answer to one question of a call's latest round. */
const AnswerToServer = z.object({
  type: z.literal("answer_to_server"),
  call_id: z.string(),
  key: z.string(),
  elicitation: Elicitation,
  request_id: z.string(),
  choice: ElicitationChoice,
  values: JsonObject.optional(),
  /** The person's remark to the run. The server is not sent it. */
  text: z.string().optional(),
  expired: z.boolean().optional(),
  /** The person gave this answer to the identical question in an earlier try of the call. */
  is_reused: z.boolean().optional(),
});
export type AnswerToServer = z.infer<typeof AnswerToServer>;

/** A read that the service made, following a tool's `confirm` rule, for the call that `call_id` names. */
export const Confirmation = ToolUse.extend({
  type: z.literal("confirmation"),
  /** The key of the write that the read looked for. It is absent for the read that is made before a write is sent. */
  idempotency_key: z.string().optional(),
  ok: z.boolean(),
  text: z.string(),
  structured: Json.optional(),
  shows_it_was_made: z.boolean(),
  duration_ms: z.number(),
});
export type Confirmation = z.infer<typeof Confirmation>;

/**
 * Where a file in the workspace holds one of the executor's secrets. A reader who has the files can then hide the
 * secret without being told its value.
 */
export const SecretPlace = z.object({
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
  TaskClaim,
  Prompt,
  Turn,
  Correction,
  ToolCall,
  ToolResult,
  FailedTry,
  ServerQuestions,
  AnswerToServer,
  Confirmation,
  WriteCheck.extend({ type: z.literal("write_check") }),
  /**
   * The earlier writes that the claims on the bus showed when a call was decided. A replay has no bus, and reads them
   * here.
   */
  z.object({ type: z.literal("claimed_writes"), call_id: z.string(), writes: z.array(ClaimedWrite) }),
  /** The definitions of tools that the model has proposed to call, and that its prompt lacks. The write check reads them. */
  z.object({ type: z.literal("tool_definitions"), tools: z.array(ToolDefinition) }),
  /** The warning that a guardrail gave the model when it was repeating itself. */
  z.object({ type: z.literal("warning"), pattern: LoopPattern, text: z.string() }),
  /** The messages to the run that the executor's model is shown at this point. No summary replaces them. */
  z.object({ type: z.literal("messages"), ids: z.array(z.string()), text: z.string() }),
  Compaction,
  /** The accepted files, and those that the attempt starts with. */
  WorkspaceChanges.extend({ type: z.literal("files") }),
  z.object({
    type: z.literal("secrets_in_files"),
    places: z.array(SecretPlace),
    /**
     * The names of all the secrets in the executor's config, whether or not the files hold them. Saving the run as a
     * recording needs a value for each.
     */
    names: z.array(z.string()).optional(),
  }),
  /** The model's provider or the bus is at fault, and the worker is waiting it out. */
  z.object({ type: z.literal("backoff"), reason: z.string() }),
  ModelCallInProgress,
  BrokenModelCall,
  CutOffModelCall,
  /** The worker returned the task to the queue on purpose, so its claim does not count as a crash. */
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
