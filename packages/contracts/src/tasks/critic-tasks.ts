import { Json } from "@tercet/base";
import * as z from "zod";
import { ModelChoice } from "../blueprints/blueprint.ts";
import { Price } from "../blueprints/prices.ts";
import { Criterion, Spec } from "../goals/plan.ts";
import { Pins, SnapshotId, WorkspaceChanges, WorkspaceFiles, WorkspaceSetup } from "../goals/workspace.ts";
import { CorrectedRejection } from "../records/memory.ts";
import { ToolUse } from "../tools/tools.ts";
import { Write } from "../tools/writes.ts";
import { Name } from "../values/names.ts";
import { Result } from "./judgement.ts";
import { aboutGoal, aboutStep, commonTaskFields, KeptStep, runChecks } from "./task-fields.ts";
import { AttemptId } from "./task-ref.ts";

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
