import * as z from "zod";
import { TaskRef } from "../tasks/task-ref.ts";
import { Name, Role, Timestamp } from "../values/names.ts";
import { Usage } from "../values/usage.ts";

/** One try at a tool call that has ended. Its texts are short, and not yet safe for a terminal. */
export const CallSummary = z.object({
  at: Timestamp,
  call: z.string().describe("The tool's name and its shortened arguments."),
  outcome: z
    .enum(["ok", "failed", "answered", "not_made"])
    .describe("With answered and not_made, the tool was not called."),
  detail: z.string().describe("The outcome in words."),
});
export type CallSummary = z.infer<typeof CallSummary>;

/** What a journal says of one task, across its deliveries. */
export const TaskProgress = z.object({
  state: z.enum([
    "waiting_for_worker",
    // The journal has no open call. A model call is journaled as open within two seconds.
    "working",
    "waiting_for_model",
    "calling_tool",
    "backing_off",
    // The task has reported, and no orchestrator has logged that yet.
    "reported",
  ]),
  since: Timestamp,
  detail: z.string().nullable().describe("The call that is being made, or the reason for backing off."),
  usage: Usage,
});
export type TaskProgress = z.infer<typeof TaskProgress>;

export const TaskActivity = TaskProgress.extend({
  task_id: z.string(),
  kind: TaskRef.shape.kind,
  role: Role,
  step_id: Name.nullable(),
  tool_calls: z.int().describe("Of the whole attempt, with its earlier resumptions."),
  latest_calls: z.array(CallSummary),
});
export type TaskActivity = z.infer<typeof TaskActivity>;

/** What a run's open tasks have in their journals, and its log does not have yet. */
export const RunActivity = z.object({
  usage: Usage.describe(
    "Add this to the usage of the same state of the run. A later state may already include it.",
  ),
  usage_by_role: z.record(Role, Usage),
  tasks: z.array(TaskActivity),
});
export type RunActivity = z.infer<typeof RunActivity>;
