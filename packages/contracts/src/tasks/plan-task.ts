import { Json, JsonObject } from "@tercet/base";
import * as z from "zod";
import { StepPolicy } from "../blueprints/tool-policy.ts";
import { Plan, Spec, Step } from "../goals/plan.ts";
import { FileChange, Pins, SnapshotId, WorkspaceAccess } from "../goals/workspace.ts";
import { RecalledMemory } from "../records/memory.ts";
import { ToolUse } from "../tools/tools.ts";
import { Write } from "../tools/writes.ts";
import { Name } from "../values/names.ts";
import { Result } from "./judgement.ts";
import { aboutGoal, commonTaskFields, KeptStep, runChecks } from "./task-fields.ts";

const PastAttempts = z.object({ last_result: Result.optional(), rejections: z.array(z.string()) });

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
