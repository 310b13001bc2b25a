import { Json, JsonObject } from "@tercet/base";
import * as z from "zod";
import { Blueprint } from "../blueprints/blueprint.ts";
import { Prices } from "../blueprints/prices.ts";
import { Goal } from "../goals/goal.ts";
import { LinkedStep, Plan } from "../goals/plan.ts";
import { Project } from "../goals/project.ts";
import { LandedChange, WorkspaceChanges } from "../goals/workspace.ts";
import { RecalledMemory } from "../records/memory.ts";
import { QueueReason } from "../records/queueing.ts";
import { ScheduleTick } from "../records/schedule.ts";
import { FinalReview, Judge, MergeResult, Result, Verdict, WriteCheck } from "../tasks/judgement.ts";
import { Clarification } from "../tasks/task-fields.ts";
import { AttemptId, IssuedTask, TaskRef } from "../tasks/task-ref.ts";
import { ToolTally } from "../tools/tool-tally.ts";
import { DownServer, PendingCall, ToolUse } from "../tools/tools.ts";
import { RecordedWrite } from "../tools/writes.ts";
import { Name, Timestamp } from "../values/names.ts";
import { Usage } from "../values/usage.ts";
import { Attempt } from "./attempt.ts";
import { CallerEvidence, LabelCommand } from "./commands.ts";
import { KeptSignal, Message } from "./messages.ts";
import { Choice, GivenAnswer, Request } from "./request.ts";

/** The run's own span. The ids of its steps' and waits' spans are derived from `span_id`. */
export const RunTrace = z.object({
  trace_id: z.string(),
  span_id: z.string(),
  parent_span_id: z.string().optional(),
  sampled: z.boolean(),
});
export type RunTrace = z.infer<typeof RunTrace>;

/** The span of a run that has ended, to which the next run of its chain is linked. */
export const EndedRunSpan = RunTrace.extend({ ended_at: Timestamp });
export type EndedRunSpan = z.infer<typeof EndedRunSpan>;

export const Ending = z.object({
  status: z.enum(["succeeded", "partial", "failed", "cancelled"]),
  reason: z.string().optional(),
  output: JsonObject,
  /** Set when a run with an `output` schema has succeeded. */
  result: Json.optional(),
});
export type Ending = z.infer<typeof Ending>;

/** Which `for_each` step made a step, and for which item. */
export const BatchItem = z.object({ step_id: Name, item: Json });
export type BatchItem = z.infer<typeof BatchItem>;

/** A step that a new run takes over from the run that it retries. */
const InheritedStep = z.object({
  step: LinkedStep,
  batch: BatchItem.optional(),
  item_ids: z.array(Name).optional(),
  /**
   * The plan revision that the step belongs to in the new run. It is 1 for a step that must still be done, and 0 for a
   * step that is kept as it is.
   */
  revision: z.int(),
  attempts: z.array(Attempt),
  guidance: z.array(z.string()),
  /** The step starts with the file changes that it had made when the old run ended. */
  keeps_own_changes: z.boolean().optional(),
  /** The step is part of an answer that an earlier run of the chain has given. */
  is_of_earlier_answer: z.boolean().optional(),
  /** The signal that ended the step's wait. */
  signalled_by: z.string().optional(),
  progress: z.discriminatedUnion("status", [
    z.object({ status: z.literal("accepted"), output: Json, accepted_by: Judge }),
    z.object({ status: z.enum(["skipped", "escalated"]), reason: z.string() }),
    z.object({ status: z.enum(["pending", "expanded"]) }),
  ]),
});

export const Escalation = z.object({
  step_id: Name.optional(),
  reason: z.string(),
  by_person: z.boolean(),
  after_harm: z.boolean().optional().describe("A person answered a review of harm with replan."),
  then_plan: z.boolean().optional().describe("Nothing went wrong: a step with then_plan was accepted."),
  is_message: z.boolean().optional().describe("Nothing went wrong: the run was told something."),
});
export type Escalation = z.infer<typeof Escalation>;

export const Denial = z.object({ step_id: Name.optional(), call: ToolUse, text: z.string().optional() });
export type Denial = z.infer<typeof Denial>;

export const PlanSource = z.enum(["goal", "blueprint", "planner"]);
export type PlanSource = z.infer<typeof PlanSource>;

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const stepAndReason = { step_id: Name, reason: z.string() };
const commandFields = { command_id: Name, principal: z.string() };
const usageAndWrites = {
  usage: Usage,
  writes: z.array(RecordedWrite).optional(),
  checkpoint: WorkspaceChanges.optional(),
};

/**
 * Everything that a run's log can record. These names are stored, and so never change. In them, `called` means "called
 * for": `cancel_called` records that someone asked for a cancellation.
 */
export const RunEvent = z.discriminatedUnion("type", [
  event("run_started", {
    run_id: Name,
    goal: Goal,
    goal_hash: z.string(),
    /** The sequence in the acknowledgement that the goal's publisher got. */
    goal_sequence: z.number(),
    blueprint: Blueprint,
    /** The prices of the blueprint's models when the run started. */
    prices: Prices,
    trace: RunTrace,
    /** The date that the models are given as today's. By default, it is the date in UTC when the run started. */
    date: z.iso.date().optional(),
    recalled: RecalledMemory.optional(),
    schedule: ScheduleTick.optional(),
    /** The name in the subject that the goal was published on. The run's result is stored for this submitter. */
    submitter: Name.optional(),
    /** The id that the goal asked for, if another run already had it. */
    requested_run_id: Name.optional(),
    /** The trigger that started the run, and the hash by which a second copy of its event is known. */
    trigger: z.object({ name: Name, event_hash: z.string() }).optional(),
    /** Set when the goal was refused. `goal` then holds only an excerpt of what was sent. */
    refused: z.boolean().optional(),
    /** Set on a refused goal whose sender may not use its scope. */
    scope_denied: z.boolean().optional(),
    /** The run has a workspace, and begins with a `setup` task. */
    needs_setup: z.boolean().optional(),
  }),
  event("work_inherited", {
    retry_of: Name,
    previous_span: EndedRunSpan.optional(),
    adopted: z.object({ plan: Plan, source: PlanSource, because: z.array(Escalation) }).optional(),
    steps: z.array(InheritedStep),
    replaced: z.array(InheritedStep),
    clarifications: z.array(Clarification),
    denials: z.array(Denial),
    landed: z.array(LandedChange).optional(),
    reported_harm: z.array(z.string()).optional(),
    may_have_lost_writes: z.boolean().optional(),
    /** A message started this run, and no retry. */
    is_follow_up: z.boolean().optional(),
    first_run_id: Name.optional(),
    /** What people answered in the earlier runs of the chain. */
    answers: z.array(GivenAnswer).optional(),
    messages: z.array(Message).optional(),
    signals: z.array(KeptSignal).optional(),
  }),

  /** The run issues no task until it is admitted. This is the last event of its entry, and held for all of that decision. */
  event("run_queued", QueueReason.shape),
  event("run_admitted", {}),
  event("task_deferred", { task: TaskRef }),
  /** A deferred write check will never be issued, because its calls are not to be made. */
  event("task_dropped", { task: TaskRef }),
  event("task_issued", { task: IssuedTask }),
  event("task_reported", {
    task_id: z.string(),
    ...usageAndWrites,
    tools: z.array(ToolTally).optional(),
    /** The tool servers that the planner had to do without. */
    down_servers: z.array(DownServer).optional(),
  }),
  /**
   * The run was stopped before the task reported, so the orchestrator read the task's usage and writes from its
   * journal.
   */
  event("task_stopped", { task: TaskRef, ...usageAndWrites }),

  event("workspace_prepared", { project: Project }),

  event("plan_adopted", {
    revision: z.int(),
    plan: Plan,
    source: PlanSource,
    /** The plan follows a step with `then_plan`, and is no replan. */
    is_continuation: z.boolean().optional(),
    /** The unfinished steps that go on as they were, with their attempts, requests and waits. */
    unchanged_step_ids: z.array(Name).optional(),
  }),
  event("replan_called", Escalation.shape),
  event("replan_dropped", {}),

  event("message_received", { ...commandFields, text: z.string(), sent_at: Timestamp }),
  /** The run carries on with its plan. A plan that is adopted after a message also counts as having read it. */
  event("messages_read", { reason: z.string() }),
  event("signal_received", { ...commandFields, name: Name, data: Json, sent_at: Timestamp }),
  /** Without `until`, only a signal ends the wait. */
  event("wait_started", { step_id: Name, signal: Name.optional(), until: Timestamp.optional() }),
  /** Without `signal_id`, the time ran out. */
  event("wait_ended", { step_id: Name, signal_id: Name.optional() }),

  /**
   * A `for_each` step became one step for each item. An id that the run already has belongs to an item that an earlier
   * plan finished.
   */
  event("step_expanded", { step_id: Name, items: z.array(z.object({ id: Name, item: Json })) }),
  event("attempt_started", {
    step_id: Name,
    attempt_id: AttemptId,
    number: z.int(),
    parallel_commands: Attempt.shape.parallel_commands,
  }),
  event("attempt_progressed", { step_id: Name, number: z.int(), active_task: z.string() }),
  /** The attempt is parked until the critic has checked these calls. `task` is resumed afterwards. */
  event("writes_proposed", { step_id: Name, task: TaskRef, calls: z.array(ToolUse) }),
  event("write_check_recorded", { step_id: Name, check: WriteCheck }),
  event("result_recorded", { result: Result }),
  event("verdict_recorded", { verdict: Verdict }),
  event("merge_check_recorded", { step_id: Name, results: z.array(MergeResult) }),
  event("step_accepted", { step_id: Name, output: Json, accepted_by: Judge }),
  /** The attempt was good, but it clashes with work that landed first, so the step is done again. */
  event("step_overtaken", stepAndReason),
  event("step_escalated", stepAndReason),
  event("step_exhausted", stepAndReason),
  /**
   * The executor or the critic reported a fault, and no result or verdict. The step's status becomes `task_faulted`.
   */
  event("step_stalled", { ...stepAndReason, task: TaskRef, writes_in_doubt: z.boolean() }),
  /** A tool call needs a person's decision. The step's status becomes `awaiting_call_ruling`. */
  event("step_parked", { step_id: Name, task: TaskRef, ...PendingCall.shape }),
  /** The attempt met a message, and is parked until that has been read. `task` is resumed afterwards. */
  event("step_interrupted", { step_id: Name, task: TaskRef }),
  /** In a stepped run, the step has a result. Its status becomes `awaiting_verify_command`. */
  event("step_held", { step_id: Name }),
  /** The caller of a stepped run asked for a person. The step's status becomes `sent_to_person_by_caller`. */
  event("step_referred", stepAndReason),
  /**
   * The critic found that harm was done, or had more evidence than it can read. If this is about a step, the step's
   * status becomes `sent_to_person_by_critic`.
   */
  event("person_called", {
    step_id: Name.optional(),
    cause: z.enum(["harm", "evidence"]),
    reason: z.string(),
  }),
  event("step_skipped", stepAndReason),
  event("step_reopened", { step_id: Name, attempt_limit: z.int() }),
  event("final_review_recorded", { review: FinalReview }),

  /**
   * A command in a stepped run. `steps` lists the steps that it affects: the named step, a batch's items, or none if
   * the command repeats an earlier one.
   */
  event("step_called", {
    ...commandFields,
    action: z.enum(["execute", "verify", "escalate"]),
    step_id: Name,
    steps: z.array(Name),
    caller: CallerEvidence.optional(),
    /** For `escalate`, in the caller's words. */
    reason: z.string().optional(),
    /** Added to the request that is open for the step. */
    remark: z.string().optional(),
  }),

  event("request_raised", { request: Request }),
  event("request_withdrawn", { request_id: Name, reason: z.string() }),
  event("request_answered", {
    request_id: Name,
    ...commandFields,
    choice: Choice,
    text: z.string().optional(),
    arguments: JsonObject.optional(),
    values: JsonObject.optional(),
  }),
  event("request_expired", { request_id: Name }),
  event("verdict_labelled", {
    ...commandFields,
    ...LabelCommand.pick({ attempt_id: true, label: true, text: true }).shape,
  }),
  event("command_refused", { ...commandFields, reason: z.string() }),

  /** The run was restored from a backup. None of its tasks is published until a person releases it. */
  event("run_held", commandFields),
  event("run_released", { may_have_lost_writes: z.boolean() }),

  /** The run will fail once its running attempts have been judged. */
  event("failure_called", { reason: z.string() }),
  event("cancel_called", { ...commandFields, text: z.string().optional() }),
  /** The run will end as soon as the roles have been told to stop, and their journals read. */
  event("stop_called", { status: Ending.shape.status, reason: z.string() }),
  event("run_ended", Ending.shape),
  event("run_retried", { ...commandFields, run_id: Name, text: z.string().optional() }),
  /** A message came after the ending, and the run with this id takes it. */
  event("run_continued", { ...commandFields, run_id: Name, text: z.string() }),
]);
export type RunEvent = z.infer<typeof RunEvent>;
export type EventOf<Type extends RunEvent["type"]> = Extract<RunEvent, { type: Type }>;

/** One decision of the orchestrator, and one message in a run's log. */
export const LogEntry = z.object({ at: Timestamp, events: z.array(RunEvent) });
export type LogEntry = z.infer<typeof LogEntry>;
