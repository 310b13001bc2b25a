import * as z from "zod";
import { Budget } from "../goals/limits.ts";
import { CallRuling } from "../tools/tools.ts";
import { Name } from "../values/names.ts";

/**
 * `<step>:r<plan revision>:a<number>`, with `@setup`, `@plan` or `@final` for work on no step. A write check adds
 * `:w<number>` to the id of the attempt that it is about, and a merge check `:m<number>`. One subject token.
 */
export const AttemptId = z.string().regex(/^[\w@:-]+$/);

/** What the log keeps of a task. The rest is read from the run's state when the task is published. */
export const TaskRef = z.object({
  task_id: z.string(),
  /**
   * The executor has `setup` and `execute`. For the critic, `write_check` judges proposed calls, `critique` one attempt,
   * `merge_check` the files of parallel steps together, and `review` the whole run.
   */
  kind: z.enum(["setup", "plan", "execute", "write_check", "critique", "merge_check", "review"]),
  attempt_id: AttemptId,
  /** How many times this attempt was resumed before, such as after an approval. */
  resumption: z.int(),
  step_id: Name.optional(),
  /** Set when the task resumes an attempt after a person has decided about its parked call. */
  ruling: CallRuling.optional(),
  /** Set when the task resumes an attempt only so that it ends, and reports its file changes. */
  must_end: z.boolean().optional(),
});

export type TaskRef = z.infer<typeof TaskRef>;

/** A task, and the part of the run's budget that is set aside for it until it reports. */
export const IssuedTask = TaskRef.extend({
  allowance: Budget,
  /** Its share of what its scope may still spend today. */
  scope_allowance_usd: z.number().optional(),
});

export type IssuedTask = z.infer<typeof IssuedTask>;
