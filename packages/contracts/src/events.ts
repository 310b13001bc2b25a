import * as z from "zod";
import { Attempt } from "./attempt.ts";
import { Blueprint } from "./blueprint.ts";
import { CallerCase, Label } from "./commands.ts";
import { Goal } from "./goal.ts";
import { Json, JsonObject } from "./json.ts";
import { FinalReview, Judge, Result, Verdict } from "./judgement.ts";
import { Recalled } from "./memory.ts";
import { Name, Timestamp } from "./names.ts";
import { LinkedStep, Plan } from "./plan.ts";
import { Prices } from "./prices.ts";
import { Choice, Request } from "./request.ts";
import { Occasion } from "./schedule.ts";
import { AttemptId, Clarification, IssuedTask, TaskRef } from "./task.ts";
import { ToolTally } from "./tool-tally.ts";
import { Parked, ToolUse } from "./tools.ts";
import { Usage } from "./usage.ts";
import { Landing } from "./workspace.ts";
import { RecordedWrite } from "./writes.ts";

/** The run's own span. The ids of its step and attempt spans are derived from `span_id`. */
export const RunTrace = z.object({
  trace_id: z.string(),
  span_id: z.string(),
  parent_span_id: z.string().optional(),
  sampled: z.boolean(),
});
export type RunTrace = z.infer<typeof RunTrace>;

export const Ending = z.object({
  status: z.enum(["succeeded", "partial", "failed", "cancelled"]),
  reason: z.string().optional(),
  output: JsonObject,
});
export type Ending = z.infer<typeof Ending>;

/** Which `for_each` step made a step, and for which item. */
export const Batch = z.object({ step_id: Name, item: Json });
export type Batch = z.infer<typeof Batch>;

/** A step of the run that is being retried. */
const Inherited = z.object({
  step: LinkedStep,
  batch: Batch.optional(),
  item_ids: z.array(Name).optional(),
  /** 1 if it is still to be done, and otherwise 0. */
  revision: z.int(),
  attempts: z.array(Attempt),
  guidance: z.array(z.string()),
  progress: z.discriminatedUnion("status", [
    z.object({ status: z.literal("accepted"), output: Json, accepted_by: Judge }),
    z.object({ status: z.enum(["skipped", "escalated"]), reason: z.string() }),
    z.object({ status: z.enum(["pending", "expanded"]) }),
  ]),
});

export const Escalation = z.object({ step_id: Name.optional(), reason: z.string(), by_person: z.boolean() });
export type Escalation = z.infer<typeof Escalation>;

export const Denial = z.object({ step_id: Name.optional(), call: ToolUse, text: z.string().optional() });
export type Denial = z.infer<typeof Denial>;

export const PlanSource = z.enum(["goal", "blueprint", "planner"]);
export type PlanSource = z.infer<typeof PlanSource>;

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const because = { step_id: Name, reason: z.string() };
const commanded = { command_id: Name, principal: z.string() };
const spent = { usage: Usage, writes: z.array(RecordedWrite).optional() };

export const RunEvent = z.discriminatedUnion("type", [
  event("run_started", {
    run_id: Name,
    goal: Goal,
    goal_hash: z.string(),
    /** The sequence in the acknowledgement that the goal's publisher got. */
    goal_sequence: z.number(),
    blueprint: Blueprint,
    /** Of the blueprint's models. */
    prices: Prices,
    trace: RunTrace,
    /** What the roles are told is today. By default, the date in UTC when it started. */
    date: z.iso.date().optional(),
    recalled: Recalled.optional(),
    schedule: Occasion.optional(),
    /** The goal was not valid, and only an excerpt of it is here. */
    refused: z.boolean().optional(),
  }),
  event("work_inherited", {
    retry_of: Name,
    adopted: z.object({ plan: Plan, source: PlanSource, because: z.array(Escalation) }).optional(),
    steps: z.array(Inherited),
    replaced: z.array(Inherited),
    clarifications: z.array(Clarification),
    denials: z.array(Denial),
    landed: z.array(Landing).optional(),
    may_have_lost_writes: z.boolean().optional(),
  }),

  event("task_deferred", { task: TaskRef }),
  event("task_issued", { task: IssuedTask }),
  event("task_reported", { task_id: z.string(), ...spent, tools: z.array(ToolTally).optional() }),
  /** Its run was stopped, so this is read from its journal. */
  event("task_stopped", { task: TaskRef, ...spent }),

  event("plan_adopted", { revision: z.int(), plan: Plan, source: PlanSource }),
  event("replan_called", Escalation.shape),
  event("replan_dropped", {}),

  /** An id that the run already has is an item that an earlier plan finished. */
  event("step_expanded", { step_id: Name, items: z.array(z.object({ id: Name, item: Json })) }),
  event("attempt_started", { step_id: Name, attempt_id: AttemptId, number: z.int() }),
  event("attempt_progressed", { step_id: Name, number: z.int(), active_task: z.string() }),
  event("result_recorded", { result: Result }),
  event("verdict_recorded", { verdict: Verdict }),
  event("step_accepted", { step_id: Name, output: Json, accepted_by: Judge }),
  event("step_overtaken", because),
  event("step_escalated", because),
  event("step_exhausted", because),
  event("step_stalled", { ...because, task: TaskRef, writes_in_doubt: z.boolean() }),
  event("step_parked", { step_id: Name, task: TaskRef, ...Parked.shape }),
  /** Its result waits for the caller to ask for a verdict. */
  event("step_held", { step_id: Name }),
  event("step_referred", because),
  event("step_skipped", because),
  event("step_reopened", { step_id: Name, attempt_limit: z.int() }),
  event("final_review_recorded", { review: FinalReview }),

  /** `steps` are those that the call moves: the step, a batch's items, or none if they had moved already. */
  event("step_called", {
    ...commanded,
    action: z.enum(["execute", "verify", "escalate"]),
    step_id: Name,
    steps: z.array(Name),
    caller: CallerCase.optional(),
    /** For `escalate`, in the caller's words. */
    reason: z.string().optional(),
    /** Added to the request that is open for the step. */
    remark: z.string().optional(),
  }),

  event("request_raised", { request: Request }),
  event("request_withdrawn", { request_id: Name, reason: z.string() }),
  event("request_answered", {
    request_id: Name,
    ...commanded,
    choice: Choice,
    text: z.string().optional(),
    arguments: JsonObject.optional(),
  }),
  event("request_expired", { request_id: Name }),
  event("verdict_labelled", {
    ...commanded,
    ...Label.pick({ attempt_id: true, label: true, text: true }).shape,
  }),
  event("command_refused", { ...commanded, reason: z.string() }),

  /** It was restored from a backup. No task is published until a person releases it. */
  event("run_held", commanded),
  event("run_released", { may_have_lost_writes: z.boolean() }),

  event("failure_called", { reason: z.string() }),
  event("cancel_called", { ...commanded, text: z.string().optional() }),
  event("stop_called", { status: Ending.shape.status, reason: z.string() }),
  event("run_ended", Ending.shape),
  event("run_retried", { ...commanded, run_id: Name }),
]);
export type RunEvent = z.infer<typeof RunEvent>;
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;

/** One decision of the orchestrator, and one message in a run's log. */
export const LogEntry = z.object({ at: Timestamp, events: z.array(RunEvent) });
export type LogEntry = z.infer<typeof LogEntry>;
