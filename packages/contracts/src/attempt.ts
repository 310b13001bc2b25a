import * as z from "zod";
import { Result, Verdict } from "./judgement.ts";
import { Timestamp } from "./names.ts";
import { RecordedWrite } from "./tools.ts";

export const Attempt = z.object({
  id: z.string(),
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
  verdict: Verdict.optional(),
  writes: z.array(RecordedWrite),
});
export type Attempt = z.infer<typeof Attempt>;
