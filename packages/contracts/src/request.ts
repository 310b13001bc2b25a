import * as z from "zod";
import { Name } from "./names.ts";
import { TaskRef } from "./task.ts";

export const Choice = z.enum(["reply", "retry", "replan", "accept", "skip", "fail"]);
export type Choice = z.infer<typeof Choice>;

/** Something that only a person can settle. */
export const Request = z.object({
  id: Name,
  kind: z.enum(["review", "clarification"]),
  cause: z.enum(["question", "attempts", "replans", "fault"]),
  step_id: Name.optional(),
  message: z.string(),
  choices: z.array(Choice),
  /** After a fault, the task that `retry` takes up again. */
  task: TaskRef.optional(),
});
export type Request = z.infer<typeof Request>;

export const Answer = z.object({
  command_id: Name,
  run_id: Name,
  request_id: z.string(),
  /** Any word, so that a wrong one is refused in the run's log, where its sender looks. */
  choice: z.string(),
  text: z.string().optional(),
});
export type Answer = z.infer<typeof Answer>;
