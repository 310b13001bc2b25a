import { Json, JsonObject } from "@tercet/base";
import * as z from "zod";
import { ModelChoice } from "../blueprints/blueprint.ts";
import { Guardrails } from "../blueprints/guardrails.ts";
import { Price } from "../blueprints/prices.ts";
import { Rubric } from "../blueprints/rubric.ts";
import { StepPolicy, ToolPolicy } from "../blueprints/tool-policy.ts";
import { Budget } from "../goals/limits.ts";
import { Criterion, Plan, Spec, Step } from "../goals/plan.ts";
import { Project, SetupChoice } from "../goals/project.ts";
import { Wait } from "../goals/wait.ts";
import {
  FileChange,
  Pins,
  SnapshotId,
  StepWorkspace,
  WorkspaceAccess,
  WorkspaceChanges,
  WorkspaceFiles,
  WorkspaceSetup,
} from "../goals/workspace.ts";
import { CorrectedRejection, RecalledMemory } from "../records/memory.ts";
import { Message } from "../runs/messages.ts";
import { CallRuling, ToolUse } from "../tools/tools.ts";
import { EarlierWrite, Write } from "../tools/writes.ts";
import { Duration } from "../values/duration.ts";
import { Name, Timestamp } from "../values/names.ts";
import { MAX_INLINE_OUTPUT_BYTES } from "../values/stored-output.ts";
import { ContextSettings } from "./compaction.ts";
import { Judge, Result, WriteCheck } from "./judgement.ts";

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

/** What a task may spend. */
export const TaskLimits = z.object({
  /** No call starts once this is spent. */
  allowance: Budget,
  /** All the working time that the run has left. A call that outlasts it is cut off. */
  time_left_ms: z.number(),
  max_attempt_time: Duration,
  deadline: Timestamp.optional(),
});
export type TaskLimits = z.infer<typeof TaskLimits>;

export const Clarification = z.object({ question: z.string(), reply: z.string() });
export type Clarification = z.infer<typeof Clarification>;

const commonTaskFields = {
  task_id: z.string(),
  run_id: Name,
  attempt_id: AttemptId,
  date: z.iso.date(),
  model: ModelChoice,
  /** The blueprint's, for this role. */
  instructions: z.string().optional(),
  price: Price.optional(),
  /** What the task may spend, and for how long. */
  bounds: TaskLimits,
  /** In a run with a workspace, as much of what setup found as this role needs. */
  project: Project.optional(),
};

// The executor's tasks lack these fields, because its model never sees the goal.
const aboutGoal = {
  goal: z.string(),
  clarifications: z.array(Clarification),
  messages: z.array(Message).optional(),
};

const aboutStep = {
  step: Step,
  attempt_number: z.int(),
  constraints: z.array(z.string()),
  /** What each of the step's pointers reaches. A pointer that reaches nothing is absent. */
  values: JsonObject,
  /** The one item of a `for_each` that this step is about. */
  item: Json.optional(),
  /** A dependency that was skipped has no output, and a skipped item is left out of its list. */
  dependencies: z.array(
    z.object({
      step_id: Name,
      output: Json.optional(),
      skipped_items: z.array(Json).optional(),
      /** Set if the dependency is a wait. */
      waited_for: Wait.optional(),
      /** Who sent the signal whose data the output is. */
      signalled_by: z.string().optional(),
    }),
  ),
  feedback: z.array(z.object({ from: z.enum(["critic", "person", "system"]), text: z.string() })),
  /** Made by earlier attempts, or by steps of earlier plans that were never accepted. */
  writes: z.array(Write),
  workspace: StepWorkspace.optional(),
  /** Set if this step is scored. */
  rubric: Rubric.optional(),
};

/** The run's own checks, which are applied to its finished work. */
const runChecks = { checks: z.array(Criterion).optional() };

const PastAttempts = z.object({ last_result: Result.optional(), rejections: z.array(z.string()) });

const KeptStep = z.object({
  id: Name,
  /** A finished item of an unfinished batch has `item_of` and `item` in place of a description. */
  item_of: Name.optional(),
  item: Json.optional(),
  description: z.string().optional(),
  status: z.enum(["accepted", "skipped"]),
  accepted_by: Judge.optional(),
  waited_for: Wait.optional(),
  signalled_by: z.string().optional(),
  output: Json.optional(),
});

export const SetupTask = z.object({
  kind: z.literal("setup"),
  ...commonTaskFields,
  specialist: Name,
  workspace: z.object({ upload: SnapshotId.optional(), accepted: WorkspaceFiles, setup: SetupChoice }),
});
export type SetupTask = z.infer<typeof SetupTask>;

export const PlanTask = z.object({
  kind: z.literal("plan"),
  ...commonTaskFields,
  ...aboutGoal,
  ...runChecks,
  input: Json.optional(),
  /** The JSON Schemas that the last step's output must fit. */
  output_schemas: z.array(JsonObject).optional(),
  /** What the blueprint allows the plan's steps. */
  terms: StepPolicy,
  check_writes: z.boolean().default(false),
  recalled: RecalledMemory.optional(),
  /** The description of each specialist, by its name. */
  specialists: z.record(Name, z.string()),
  workspace: z
    .object({
      access: WorkspaceAccess,
      upload: SnapshotId.optional(),
      ...Pins.shape,
      /** The files that accepted steps have changed, in order. */
      changed: z.array(FileChange),
    })
    .optional(),
  revising: z
    .object({
      reasons: z.array(z.string()),
      /** The accepted steps with `then_plan`, from whose outputs the rest is to be planned. */
      plan_from: z.array(Name).optional(),
      /** The steps whose outputs failed one of the run's checks. They stay the run's output until a step builds on them. */
      outputs_to_replace: z.array(Name).optional(),
      spec: Spec.optional(),
      kept: z.array(KeptStep),
      /** The ids of the kept steps and of their items, which new steps may not use. */
      taken_ids: z.array(Name),
      unfinished: z.array(
        z.object({
          step: Step,
          ...PastAttempts.shape,
          /** Where the step stands, if it could go on as it is. */
          standing: z.string().optional(),
          /** The calls of the step, or of its items, that a person has approved or is being asked about. */
          calls_put_to_a_person: z.array(ToolUse.omit({ call_id: true })).optional(),
          /** The file changes that a new step can take over, with `keeps_changes_of`. */
          unaccepted_changes: z.array(FileChange).optional(),
          items: z.array(z.object({ id: Name, item: Json, ...PastAttempts.shape })).optional(),
        }),
      ),
      writes: z.array(Write),
      /** Only messages call for this plan, so the planner may leave the plan as it is. */
      may_carry_on: z.boolean().optional(),
    })
    .optional(),
  /** The signals that have come, and that no wait has taken. */
  kept_signals: z.array(Name).optional(),
  /** The last plan that was proposed, if a person turned it down. Their reason is the last clarification. */
  denied_plan: Plan.optional(),
});
export type PlanTask = z.infer<typeof PlanTask>;

export const ExecuteTask = z.object({
  kind: z.literal("execute"),
  ...commonTaskFields,
  ...aboutStep,
  ...runChecks,
  /** The messages that the planner or a person has read. */
  messages: z.array(Message).optional(),
  previous_output: Json.optional(),
  /** A larger output is reported by reference. A large batch has a lower limit, since its outputs are kept together. */
  max_inline_output_bytes: z.int().default(MAX_INLINE_OUTPUT_BYTES),
  tools: ToolPolicy,
  /** The executor is never given a playbook, because a playbook shows a goal and a plan. */
  recalled: RecalledMemory.omit({ playbooks: true }).optional(),
  max_turns: z.int(),
  guardrails: Guardrails,
  context: ContextSettings,
  summary_price: Price.optional(),
  // No model is shown the rest, which is mostly for the ledger of writes.
  scope: z.string().optional(),
  earlier_writes: z.array(EarlierWrite),
  /** More of those, if there are many that are the same for every item of a batch. This is stored once for all of them. */
  settled_writes: Json.optional(),
  /** The other steps in which the plan's author wrote this very call, and so meant it to be made again. */
  identical_step_ids: z.array(Name).optional(),
  /** The calls of this step that a person denied, or that nobody approved in time. */
  denied_calls: z.array(ToolUse).optional(),
  /** The run was restored from a backup, and may have written since that was taken. */
  may_have_lost_writes: z.boolean().optional(),
  /** How often the run was restored, which tells a call that began before the latest backup from one that began since. */
  times_restored: z.number().optional(),
  ruling: CallRuling.optional(),
  /** Whether the critic must accept a write that the model asks for, before it is made. */
  check_writes: z.boolean().default(false),
  /** A person has asked for a new attempt or a new plan. This attempt is to settle a write that it has begun, and end. */
  must_end: z.boolean().optional(),
  /** The attempt's latest write check. */
  write_check: WriteCheck.optional(),
});
export type ExecuteTask = z.infer<typeof ExecuteTask>;

export const ExecutorTask = z.discriminatedUnion("kind", [SetupTask, ExecuteTask]);
export type ExecutorTask = z.infer<typeof ExecutorTask>;

const commonCriticFields = {
  ...commonTaskFields,
  ...aboutGoal,
  /** The harm that a person has already been told of in this run. */
  reported_harm: z.array(z.string()).optional(),
};

/** The executor's journals that hold the record of a step. */
const aboutAttempts = { ...aboutStep, earlier_attempt_ids: z.array(AttemptId) };

/** What the critic needs in order to hold work against the goal. */
const AboutRun = z.object({
  input: Json.optional(),
  spec: Spec.optional(),
  revised_because: z.array(z.string()),
  dropped_steps: z.array(
    z.object({ description: z.string(), item: Json.optional(), last_rejection: z.string().optional() }),
  ),
  /** Each call that a person denied or changed, in words. */
  interventions: z.array(z.string()),
  ...runChecks,
});
export type AboutRun = z.infer<typeof AboutRun>;

export const WriteCheckTask = z.object({
  kind: z.literal("write_check"),
  ...commonCriticFields,
  ...aboutAttempts,
  /** The attempt that proposed the calls. The task's own `attempt_id` names the critic's journal. */
  proposing_attempt_id: AttemptId,
  /** The blueprint's instructions to the executor, which may call for a write that the step does not mention. */
  executor_instructions: z.string().optional(),
  calls: z.array(ToolUse),
  /** The calls that parallel steps have asked for, and may make at any moment. */
  writes_under_way: z.array(ToolUse.omit({ call_id: true })),
});
export type WriteCheckTask = z.infer<typeof WriteCheckTask>;

export const CritiqueTask = z.object({
  kind: z.literal("critique"),
  ...commonCriticFields,
  ...aboutAttempts,
  result: Result,
  /** Of the result as it was logged, which may have its output by reference. */
  result_hash: z.string().optional(),
  checks_only: z.boolean(),
  /** The evidence that the caller of a stepped run offers. The critic treats it as unproved. */
  caller_claims: z.array(z.string()),
  /** The names of the criteria that the caller added to the step. */
  caller_criteria: z.array(z.string()),
  /** The descriptions of the steps that will be given this one's output. */
  dependants: z.array(z.string()),
  /** Set when the step is its plan's only one, so that its verdict is also the final review. */
  whole_run: AboutRun.optional(),
});
export type CritiqueTask = z.infer<typeof CritiqueTask>;

export const ReviewTask = z.object({
  kind: z.literal("review"),
  ...commonCriticFields,
  ...AboutRun.shape,
  /** When this is false, the review only applies the run's checks. */
  judges_goal: z.boolean().default(true),
  steps: z.array(
    KeptStep.extend({
      /** Set only in a run with a wait, where a goal is likely to say what must come before what. */
      depends_on: z.array(Name).optional(),
      evidence: z.array(z.string()),
      passed_checks: z.array(Criterion).optional(),
    }),
  ),
  writes: z.array(Write),
  /** What the checks take for the run's output. */
  output: Json.optional(),
  /** The run's attempts, whose journals hold their calls and the places of secrets. */
  attempts: z.array(z.object({ run_id: Name, attempt_id: AttemptId, is_accepted: z.boolean() })).default([]),
  workspace: z
    .object({
      upload: SnapshotId.optional(),
      accepted: WorkspaceFiles,
      setup: WorkspaceSetup.optional(),
      pins: Pins.optional(),
    })
    .optional(),
});
export type ReviewTask = z.infer<typeof ReviewTask>;

export const MergeCheckTask = z.object({
  kind: z.literal("merge_check"),
  ...commonTaskFields,
  checks: z.array(Criterion),
  /** The names of the checks that come from other steps. Later work may have undone what those test, on purpose. */
  may_be_obsolete: z.array(z.string()),
  /** The attempts whose changes are merged. Their journals hold the places of secrets. */
  attempts: ReviewTask.shape.attempts,
  workspace: z.object({
    accepted: WorkspaceFiles,
    /** The changes that are about to land. */
    landing: WorkspaceChanges.omit({ changed: true }),
    setup: WorkspaceSetup.optional(),
    pins: Pins,
  }),
});
export type MergeCheckTask = z.infer<typeof MergeCheckTask>;

export const CriticTask = z.discriminatedUnion("kind", [
  WriteCheckTask,
  CritiqueTask,
  MergeCheckTask,
  ReviewTask,
]);
export type CriticTask = z.infer<typeof CriticTask>;

/** Comes after its run has ended, so nothing waits for it, and it has no journal. */
export const LessonTask = z.object({
  run_id: Name,
  model: ModelChoice,
  price: Price.optional(),
  /** The rejections that the lessons are to be drawn from. */
  mendings: z.array(CorrectedRejection),
});
export type LessonTask = z.infer<typeof LessonTask>;

export type Task = PlanTask | ExecutorTask | CriticTask;
