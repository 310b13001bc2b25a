// The bodies that the API takes and gives. The console imports their types.

import { Status } from "@tercet/bus";
import { Stage, Stats } from "@tercet/client/internal";
import {
  Answer,
  Cancel,
  Choice,
  CompactionSummary,
  DeadLetter,
  InboxItem,
  LogEntry,
  Name,
  Presence,
  RunSummary,
  RunView,
  Signal,
  Tell,
  ToolUse,
} from "@tercet/contracts";
import * as z from "zod";

const next_cursor = z.int().nullable().describe("Null on the last page. A short page may not be the last.");

const Stalls = z.array(z.string()).describe("Why the run is not moving, when it should be.");

export const QueuedRun = z.object({ run_id: Name, status: z.literal("queued"), stalls: Stalls });
export type QueuedRun = z.infer<typeof QueuedRun>;

export const RunDetails = RunView.extend({ stalls: Stalls, trace_url: z.string().nullable() });
export type RunDetails = z.infer<typeof RunDetails>;

export const RunList = z.object({ runs: z.array(RunSummary), next_cursor });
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
          duration_ms: z.number(),
        })
        .nullable(),
    }),
  ),
  summary: CompactionSummary.nullable().describe("The latest, for an attempt that was compacted."),
  patch: z.string().nullable().describe("The beginning of what it changed in the workspace."),
});
export type AttemptWork = z.infer<typeof AttemptWork>;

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

export const CommandOutcome = z.object({
  outcome: z.enum(["applied", "queued"]),
  run_id: Name.optional().describe(
    "The run that has the message or the signal, which is the latest of its chain.",
  ),
});
export type CommandOutcome = z.infer<typeof CommandOutcome>;

export const Fleet = Status.extend({ workers: z.array(Presence) });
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
