import * as z from "zod";
import { Blueprint } from "./blueprint.ts";
import { Goal } from "./goal.ts";
import { Json, JsonObject } from "./json.ts";
import { FinalReview, Judge, Result, Verdict } from "./judgement.ts";
import { Name, Timestamp } from "./names.ts";
import { Plan } from "./plan.ts";
import { Choice, Request } from "./request.ts";
import { AttemptId, TaskRef } from "./task.ts";
import { Parked, RecordedWrite } from "./tools.ts";
import { Usage } from "./usage.ts";

/** The run's own span. The ids of its step and attempt spans are derived from `span_id`. */
export const RunTrace = z.object({
  trace_id: z.string(),
  span_id: z.string(),
  parent_span_id: z.string().optional(),
  sampled: z.boolean(),
});
export type RunTrace = z.infer<typeof RunTrace>;

export const Ending = z.object({
  status: z.enum(["succeeded", "partial", "failed"]),
  reason: z.string().optional(),
  output: JsonObject,
});
export type Ending = z.infer<typeof Ending>;

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const because = { step_id: Name, reason: z.string() };

export const RunEvent = z.discriminatedUnion("type", [
  event("run_started", {
    run_id: Name,
    goal: Goal,
    goal_hash: z.string(),
    /** The sequence in the acknowledgement that the goal's publisher got. */
    goal_sequence: z.number(),
    blueprint: Blueprint,
    trace: RunTrace,
  }),
  event("task_issued", { task: TaskRef }),
  event("task_reported", { task_id: z.string(), usage: Usage, writes: z.array(RecordedWrite).optional() }),

  event("plan_adopted", { revision: z.int(), plan: Plan, source: z.enum(["goal", "planner"]) }),
  event("replan_called", { step_id: Name.optional(), reason: z.string(), by_person: z.boolean() }),
  event("replan_dropped", {}),

  event("attempt_started", { step_id: Name, attempt_id: AttemptId, number: z.int() }),
  event("result_recorded", { result: Result }),
  event("verdict_recorded", { verdict: Verdict }),
  event("step_accepted", { step_id: Name, output: Json, accepted_by: Judge }),
  event("step_escalated", because),
  event("step_exhausted", because),
  event("step_stalled", { ...because, task: TaskRef, writes_in_doubt: z.boolean() }),
  event("step_parked", { step_id: Name, task: TaskRef, ...Parked.shape }),
  event("step_skipped", because),
  event("step_reopened", { step_id: Name, attempt_limit: z.int() }),
  event("final_review_recorded", { review: FinalReview }),

  event("request_raised", { request: Request }),
  event("request_withdrawn", { request_id: Name, reason: z.string() }),
  event("request_answered", {
    request_id: Name,
    command_id: Name,
    choice: Choice,
    text: z.string().optional(),
    principal: z.string(),
  }),
  event("command_refused", { command_id: Name, principal: z.string(), reason: z.string() }),

  event("failure_called", { reason: z.string() }),
  event("run_ended", Ending.shape),
]);
export type RunEvent = z.infer<typeof RunEvent>;
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;

/** One decision of the orchestrator, and one message in a run's log. */
export const LogEntry = z.object({ at: Timestamp, events: z.array(RunEvent) });
export type LogEntry = z.infer<typeof LogEntry>;
