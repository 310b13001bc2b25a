import * as z from "zod";
import { Result, Verdict } from "../tasks/judgement.ts";
import { ToolTally } from "../tools/tool-tally.ts";
import { RecordedWrite } from "../tools/writes.ts";
import { Name, Timestamp } from "../values/names.ts";
import { CallerEvidence } from "./commands.ts";

export const Attempt = z.object({
  id: z.string(),
  /** Set on one that a retry inherited: the run that made it, and has its journal. Ids are unique only within a run. */
  run_id: Name.optional(),
  number: z.int(),
  started_at: Timestamp,
  ended_at: Timestamp.optional(),
  /** How many changes to the workspace had landed when it started. */
  built_on: z.int().optional(),
  /** Why it was dropped, though it was good. It does not count as one of the step's attempts. */
  overtaken: z.string().optional(),
  /** From its latest summary. */
  progress: z.object({ number: z.int(), active_task: z.string() }).optional(),
  result: Result.optional(),
  /** Set when the caller of a stepped run asked for its verdict. */
  caller: CallerEvidence.optional(),
  verdict: Verdict.optional(),
  tools: z.array(ToolTally).optional(),
  writes: z.array(RecordedWrite),
});
export type Attempt = z.infer<typeof Attempt>;
