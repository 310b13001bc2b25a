import { Json, JsonObject } from "@tercet/base";
import * as z from "zod";
import { ModelChoice } from "../blueprints/blueprint.ts";
import { Price } from "../blueprints/prices.ts";
import { Rubric } from "../blueprints/rubric.ts";
import { Budget } from "../goals/limits.ts";
import { Criterion, Step } from "../goals/plan.ts";
import { Project } from "../goals/project.ts";
import { Wait } from "../goals/wait.ts";
import { StepWorkspace } from "../goals/workspace.ts";
import { Message } from "../runs/messages.ts";
import { Write } from "../tools/writes.ts";
import { Duration } from "../values/duration.ts";
import { Name, Timestamp } from "../values/names.ts";
import { Judge } from "./judgement.ts";
import { AttemptId } from "./task-ref.ts";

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

export const commonTaskFields = {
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
export const aboutGoal = {
  goal: z.string(),
  clarifications: z.array(Clarification),
  messages: z.array(Message).optional(),
};

export const aboutStep = {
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
export const runChecks = { checks: z.array(Criterion).optional() };

export const KeptStep = z.object({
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
