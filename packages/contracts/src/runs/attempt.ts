import * as z from "zod";
import { WorkspaceChanges } from "../goals/workspace.ts";
import { MergeResult, Result, Verdict, WriteCheck } from "../tasks/judgement.ts";
import { ToolTally } from "../tools/tool-tally.ts";
import { RecordedWrite } from "../tools/writes.ts";
import { Name, Timestamp } from "../values/names.ts";
import { CallerEvidence } from "./commands.ts";

export const Attempt = z.object({
  id: z.string(),
  /**
   * Set on an attempt that a retried run inherited. It names the run that made the attempt and has its journal, since
   * attempt ids are unique only within a run.
   */
  run_id: Name.optional(),
  number: z.int(),
  started_at: Timestamp,
  ended_at: Timestamp.optional(),
  /** How many changes to the workspace had landed when it started. */
  built_on: z.int().optional(),
  /** The commands of other steps that failed in an earlier merge check. This attempt must pass them too. */
  parallel_commands: z.array(z.string()).optional(),
  /**
   * Set when the attempt was accepted, but other work had changed the same files first, or the two failed together.
   * Such an attempt does not count towards `max_attempts`.
   */
  overtaken: z.string().optional(),
  /** What the attempt was doing at its latest compaction summary. */
  progress: z.object({ number: z.int(), active_task: z.string() }).optional(),
  write_checks: z.array(WriteCheck).optional(),
  /** Its file changes so far, if it was parked or stopped before it had a result. */
  checkpoint: WorkspaceChanges.optional(),
  result: Result.optional(),
  /** Set when the caller of a stepped run has asked for a verdict on this attempt. */
  caller: CallerEvidence.optional(),
  verdict: Verdict.optional(),
  /** Each time that its commands were run again, on its changes merged with the first `landed_count` that landed. */
  merge_checks: z
    .array(z.object({ landed_count: z.int(), results: z.array(MergeResult).optional() }))
    .optional(),
  tools: z.array(ToolTally).optional(),
  writes: z.array(RecordedWrite),
});
export type Attempt = z.infer<typeof Attempt>;
