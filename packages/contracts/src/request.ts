import * as z from "zod";
import { Name } from "./names.ts";
import { TaskRef } from "./task.ts";
import { Parked, Ruling, ToolUse } from "./tools.ts";

export const Choice = z.enum([
  "reply",
  "retry",
  "replan",
  "accept",
  "skip",
  "fail",
  ...Ruling.shape.choice.options,
]);
export type Choice = z.infer<typeof Choice>;

/** Something that only a person can settle. */
export const Request = z.object({
  id: Name,
  kind: z.enum(["review", "clarification", ...Parked.shape.kind.options]),
  cause: z.enum(["question", "attempts", "replans", "fault", "call", "writes_in_doubt"]),
  step_id: Name.optional(),
  message: z.string(),
  choices: z.array(Choice),
  /** The call that is in question. */
  call: ToolUse.optional(),
  /** The task that could not be finished. */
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
