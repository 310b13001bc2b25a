import * as z from "zod";
import { Plan } from "../goals/plan.ts";
import { Project } from "../goals/project.ts";
import { WorkspaceChanges } from "../goals/workspace.ts";
import { ToolTally } from "../tools/tool-tally.ts";
import { DownServer, PendingCall, ToolUse } from "../tools/tools.ts";
import { RecordedWrite } from "../tools/writes.ts";
import { Name } from "../values/names.ts";
import { Usage } from "../values/usage.ts";
import { FinalReview, MergeResult, Result, Verdict, WriteVerdict } from "./judgement.ts";

/** The tool servers that the planner had to do without. */
const down_servers = z.array(DownServer).optional();

export const TaskOutcome = z.discriminatedUnion("type", [
  z.object({ type: z.literal("project"), project: Project }),
  z.object({ type: z.literal("plan"), plan: Plan, down_servers }),
  z.object({ type: z.literal("question"), question: z.string(), down_servers }),
  /** The planner has read the run's messages, and leaves the plan as it is. */
  z.object({ type: z.literal("carry_on"), reason: z.string() }),
  /** The attempt is parked, because its run has a message that its task lacks. */
  z.object({ type: z.literal("interrupted") }),
  z.object({ type: z.literal("result"), result: Result }),
  /** The attempt is parked until the critic has checked these calls. */
  z.object({ type: z.literal("proposed_writes"), calls: z.array(ToolUse).min(1) }),
  z.object({ type: z.literal("write_check"), check: WriteVerdict }),
  /** The critic could not read all of the evidence, so only a person can accept the work. */
  z.object({ type: z.literal("evidence_too_large"), reason: z.string() }),
  z.object({ type: z.literal("verdict"), verdict: Verdict }),
  z.object({ type: z.literal("merge_check"), results: z.array(MergeResult) }),
  z.object({ type: z.literal("review"), review: FinalReview }),
  PendingCall.extend({ type: z.literal("parked") }),
  /** The task goes on. `number` counts up within an attempt, so that a late copy changes nothing. */
  z.object({ type: z.literal("progress"), number: z.int(), active_task: z.string() }),
  /** The task's allowance is spent. It is resumed if the run has any budget left. */
  z.object({ type: z.literal("paused") }),
  /** The task could not be done. The fault goes to a person, and uses up none of the step's attempts. */
  z.object({
    type: z.literal("fault"),
    reason: z.string(),
    by_model: z
      .boolean()
      .optional()
      .describe("The model was reached, and gave no answer that could be used."),
    down_servers,
  }),
]);
export type TaskOutcome = z.infer<typeof TaskOutcome>;

export const Report = z.object({
  task_id: z.string(),
  run_id: Name,
  outcome: TaskOutcome,
  /** Of this task alone. */
  usage: Usage,
  /** Of the whole attempt so far. Absent when the task was given up without its journal being read. */
  writes: z.array(RecordedWrite).optional(),
  /** The attempt's file changes so far, unless the outcome is a result, which has them. */
  checkpoint: WorkspaceChanges.optional(),
  /** Of this task alone. */
  tools: z.array(ToolTally).optional(),
});
export type Report = z.infer<typeof Report>;
