import { Json, JsonObject } from "@tercet/base";
import * as z from "zod";
import { Priority } from "../goals/goal.ts";
import { Limits } from "../goals/limits.ts";
import { Criterion, Spec } from "../goals/plan.ts";
import { SetupResult } from "../goals/project.ts";
import { Wait } from "../goals/wait.ts";
import { QueueReason } from "../records/queueing.ts";
import { ScheduleTick } from "../records/schedule.ts";
import { Attempt } from "../runs/attempt.ts";
import { Ending, Escalation, PlanSource } from "../runs/events.ts";
import { GivenLabel } from "../runs/labels.ts";
import { KeptSignal, Message } from "../runs/messages.ts";
import { GivenAnswer } from "../runs/request.ts";
import { FinalReview, Judge } from "../tasks/judgement.ts";
import { TaskRef } from "../tasks/task-ref.ts";
import { Name, Role, Timestamp } from "../values/names.ts";
import { Usage } from "../values/usage.ts";
import { RequestView } from "./request-view.ts";

/** A run is `queued` for its turn, `waiting` for a person or a caller, and `sleeping` until a time or a signal. */
export const RunStatus = z.enum(["queued", "running", "waiting", "sleeping", ...Ending.shape.status.options]);
export type RunStatus = z.infer<typeof RunStatus>;

export const StepStatus = z.enum([
  "pending",
  "executing",
  "unverified",
  "judging",
  "waiting",
  "sleeping",
  "escalated",
  "accepted",
  "skipped",
  "failed",
  "cancelled",
  "not_run",
  "replaced",
]);
export type StepStatus = z.infer<typeof StepStatus>;

/** A step that is waiting for a time or a signal. */
export const WaitView = z.object({
  step_id: Name,
  signal: Name.nullable(),
  since: Timestamp,
  until: Timestamp.nullable().describe("When the time runs out. Null if only the signal ends the wait."),
});
export type WaitView = z.infer<typeof WaitView>;

export const StepView = z.object({
  id: Name,
  description: z.string(),
  depends_on: z.array(Name),
  specialist: Name,
  done_when: z.string().nullable(),
  criteria: z.array(Criterion),
  writes: z
    .array(z.string())
    .nullable()
    .describe("The tools that change things which it may call. Null for all."),
  then_plan: z.boolean(),
  wait: Wait.nullable(),
  estimated_time_ms: z.number().nullable(),
  revision: z.int().describe("0 for a step that was kept from a retried run."),
  item_of: Name.nullable().describe("The for_each step that made this one."),
  item: Json,
  status: StepStatus,
  reason: z.string().nullable(),
  active_task: z.string().nullable().describe("What a long attempt is doing now."),
  attempts: z.int(),
  accepted_by: Judge.nullable(),
  output: Json,
  history: z.array(Attempt),
  usage_by_role: z.record(Role, Usage).describe("For a for_each step, that of its items."),
});
export type StepView = z.infer<typeof StepView>;

/** A run as people and programs are shown it. Every front end uses these words. */
export const RunView = z.object({
  run_id: Name,
  goal: z.string(),
  input: Json.describe("The goal's input, or null."),
  status: RunStatus,
  reason: z.string().nullable(),
  output: JsonObject.nullable(),
  result: Json.describe(
    "The answer that fits the run's output schema. Null without one, or unless the run succeeded.",
  ),
  started_at: Timestamp,
  ended_at: Timestamp.nullable(),
  blueprint: Name,
  scope: z.string().nullable(),
  priority: Priority,
  queued: QueueReason.omit({ needs_model: true })
    .extend({ since: Timestamp })
    .nullable()
    .describe("Why the run starts no more work for now."),
  schedule: ScheduleTick.nullable().describe("The tick that started it."),
  submitter: Name.nullable().describe("Who submitted it, if its goal was published under a name."),
  limits: Limits,
  due_at: Timestamp.nullable().describe(
    "When a request expires, a wait runs out or the deadline comes, whichever is first.",
  ),
  warnings: z.array(z.string()),
  retry_of: Name.nullable(),
  retried_as: Name.nullable(),
  continues: Name.nullable().describe("The ended run that was told the message which started this one."),
  continued_as: Name.nullable(),
  revision: z.int(),
  revisions: z
    .array(z.object({ source: PlanSource, because: z.array(Escalation) }))
    .describe("Where each plan came from, and why it was needed."),
  spec: Spec.nullable(),
  checks: z.array(Criterion).describe("The blueprint's and the goal's. Their results are in final_review."),
  steps: z.array(StepView),
  replaced_steps: z.array(StepView),
  setup: SetupResult.nullable().describe("The setup command that was run before any work, and how it ended."),
  files_changed: z.array(z.string()).describe("The paths that accepted steps have changed in the workspace."),
  final_review: FinalReview.nullable(),
  requests: z.array(RequestView),
  waits: z.array(WaitView),
  kept_signals: z.array(KeptSignal).describe("Those that came before any step waited for them."),
  messages: z.array(Message).describe("What this run, and the runs that it retries or continues, were told."),
  answers: z.array(GivenAnswer),
  labels: z.array(GivenLabel),
  memory_used: z.array(z.string()).describe("The ids of the lessons and playbooks that it was given."),
  tasks: z
    .array(
      z.object({
        kind: TaskRef.shape.kind,
        role: Role,
        step_id: Name.nullable(),
        specialist: Name.nullable(),
      }),
    )
    .describe("Those that are queued or being worked on."),
  next_calls: z
    .array(z.object({ action: z.enum(["execute", "verify"]), step_id: Name }))
    .describe("What the caller of a stepped run may do now."),
  usage: Usage,
  usage_by_role: z.record(Role, Usage),
  trace_id: z.string(),
  trace_sampled: z.boolean().describe("When this is false, no span of the run is exported."),
});
export type RunView = z.infer<typeof RunView>;

/** One row of a list of runs. */
export const RunSummary = RunView.pick({
  run_id: true,
  status: true,
  blueprint: true,
  scope: true,
  priority: true,
  submitter: true,
  started_at: true,
  ended_at: true,
}).extend({
  goal: z.string().describe("The beginning of it."),
  steps_done: z.int().describe("Accepted or skipped. A for_each step counts as its items."),
  steps_total: z.int(),
  open_requests: z.int(),
  cost_usd: z.number(),
});
export type RunSummary = z.infer<typeof RunSummary>;

/** A run's row in the index. Rows from before there were teams lack a scope, and their runs' logs are read instead. */
export const IndexRow = RunSummary.extend({
  refused: z.boolean().optional(),
  scope_denied: z.boolean().optional(),
});
