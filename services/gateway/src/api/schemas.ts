// The bodies that the API takes and gives. The console imports their types.

import { JsonObject } from "@tercet/base";
import { Status } from "@tercet/bus";
import { Stage, Stats } from "@tercet/client/internal";
import {
  Answer,
  Cancel,
  Choice,
  CompactionSummary,
  DeadLetter,
  DownServer,
  FileDiff,
  GivenAnswer,
  InboxItem,
  LabelCommand,
  LogEntry,
  Name,
  Presence,
  RequestView,
  Retry,
  RunActivity,
  RunSummary,
  RunView,
  Signal,
  Tell,
  Timestamp,
  ToolUse,
} from "@tercet/contracts";
import * as z from "zod";

const next_cursor = z.int().nullable().describe("Null on the last page. A short page may not be the last.");

const Stalls = z.array(z.string()).describe("Why the run is not moving, when it should be.");

export const QueuedRun = RunView.pick({
  run_id: true,
  goal: true,
  input: true,
  blueprint: true,
  scope: true,
}).extend({
  status: z.literal("queued"),
  stalls: Stalls,
});
export type QueuedRun = z.infer<typeof QueuedRun>;

export const RunDetails = RunView.extend({
  stalls: Stalls,
  down_servers: z
    .array(DownServer)
    .describe("The tool servers that an unfinished run may need, and that are down now."),
  activity: RunActivity.nullable().describe("Null once the run has ended."),
  trace_url: z.string().nullable(),
  trace_warnings: z
    .array(z.string())
    .describe("Why trace_url may lead to nothing, or to only a part of the trace."),
});
export type RunDetails = z.infer<typeof RunDetails>;

export const RunList = z.object({ runs: z.array(RunSummary.extend({ stalls: Stalls })), next_cursor });
export type RunList = z.infer<typeof RunList>;

export const DescribedLogEntry = LogEntry.extend({
  lines: z.array(z.object({ label: z.string(), text: z.string() })).describe("Each event in words."),
});
export type DescribedLogEntry = z.infer<typeof DescribedLogEntry>;

export const StagePage = z.object({ stages: z.array(Stage), next_cursor });

export const AttemptWork = z.object({
  calls: z.array(
    ToolUse.extend({
      edited_from: ToolUse.shape.arguments
        .optional()
        .describe("What was asked for, when a person changed it."),
      result: z
        .object({
          ok: z.boolean(),
          text: z.string().describe("The beginning of it."),
          end: z.string().nullable().describe("If the text is cut, how the whole of it ends."),
          length: z.int().describe("Of the whole text."),
          images: z.int().describe("How many images it has."),
          duration_ms: z.number(),
        })
        .nullable(),
    }),
  ),
  summary: CompactionSummary.nullable().describe("The latest, for an attempt that was compacted."),
  patch: z.string().nullable().describe("The beginning of what it changed in the workspace."),
  files: z.array(FileDiff).describe("Every file that it changed."),
});
export type AttemptWork = z.infer<typeof AttemptWork>;

export const TextPage = z.object({
  text: z.string(),
  next_offset: z.int().nullable().describe("Null on the last page."),
  length: z.int().describe("Of the whole text."),
});
export type TextPage = z.infer<typeof TextPage>;

export const RunDiff = z.object({ files: z.array(FileDiff) });
export type RunDiff = z.infer<typeof RunDiff>;

export const RequestState = z.discriminatedUnion("state", [
  z.object({ state: z.literal("open"), request: RequestView }),
  z.object({ state: z.literal("answered"), answer: GivenAnswer }),
  z.object({ state: z.literal("expired"), at: Timestamp }),
  z.object({ state: z.literal("withdrawn"), reason: z.string(), at: Timestamp }),
]);
export type RequestState = z.infer<typeof RequestState>;

export const RequestPage = z.object({ requests: z.array(InboxItem), total: z.int(), next_cursor });
export type RequestPage = z.infer<typeof RequestPage>;

export const AnswerBody = z.strictObject({
  choice: Choice,
  text: Answer.shape.text,
  arguments: Answer.shape.arguments,
  values: Answer.shape.values,
});
export type AnswerBody = z.infer<typeof AnswerBody>;

export const CancelBody = z.strictObject({ text: Cancel.shape.text });

export const TellBody = z.strictObject({ text: Tell.shape.text });

export const SignalBody = z.strictObject({ name: Signal.shape.name, data: Signal.shape.data });

export const RetryBody = z.strictObject({ text: Retry.shape.text, setup: Retry.shape.setup });

export const LabelBody = z.strictObject(
  LabelCommand.pick({ attempt_id: true, label: true, text: true }).shape,
);

export const CommandOutcome = z.object({
  outcome: z.enum(["applied", "queued"]),
  run_id: Name.optional().describe(
    "The run that has the message or the signal, which is the latest of its chain, or the run that a retry started.",
  ),
  command_id: Name.optional().describe("Names a queued command, so that you can ask what came of it."),
});
export type CommandOutcome = z.infer<typeof CommandOutcome>;

export const CommandState = CommandOutcome.omit({ command_id: true }).extend({
  outcome: z.enum(["applied", "queued", "refused"]),
  reason: z.string().optional().describe("Why it was refused."),
});
export type CommandState = z.infer<typeof CommandState>;

export const BlueprintList = z.object({
  blueprints: z.array(
    z.object({ name: Name, input: JsonObject.nullable().describe("The JSON Schema of its input.") }),
  ),
});
export type BlueprintList = z.infer<typeof BlueprintList>;

export const Fleet = Status.extend({
  workers: z.array(Presence),
  tool_problems: z
    .array(z.string())
    .describe("The tool servers that are down, and the rules that fit no tool."),
});
export type Fleet = z.infer<typeof Fleet>;

export const DeadLetterPage = z.object({
  letters: z.array(
    DeadLetter.omit({ headers: true }).extend({
      id: z.int(),
      service: z.string(),
      body: z.string().describe("The beginning of it."),
    }),
  ),
  next_cursor,
});
export type DeadLetterPage = z.infer<typeof DeadLetterPage>;

export const StatsReply = z.object({
  stats: z.array(Stats),
  reached_limit: z.boolean().describe("There may be older runs that were not counted."),
});
export type StatsReply = z.infer<typeof StatsReply>;

export const OutputReply = z.object({ output: z.unknown() });
