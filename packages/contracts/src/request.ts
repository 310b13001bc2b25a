import * as z from "zod";
import { Name } from "./names.ts";
import { Plan } from "./plan.ts";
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
  cause: z.enum([
    "question",
    "attempts",
    "replans",
    "fault",
    "call",
    "repeat",
    "denied",
    "plan",
    "writes_in_doubt",
  ]),
  step_id: Name.optional(),
  message: z.string(),
  choices: z.array(Choice),
  /** The call that is in question. */
  call: ToolUse.optional(),
  /** The plan that is to be approved. */
  plan: Plan.optional(),
  /** The task that could not be finished. */
  task: TaskRef.optional(),
});
export type Request = z.infer<typeof Request>;
