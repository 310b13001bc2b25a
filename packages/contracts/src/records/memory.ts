import * as z from "zod";
import { Step } from "../goals/plan.ts";
import { ToolTally } from "../tools/tool-tally.ts";
import { Name, Timestamp } from "../values/names.ts";

export const MemorySettings = z.strictObject({
  playbooks: z.boolean().default(false).describe("Keep the plans that worked, and show them to the planner."),
  lessons: z
    .boolean()
    .default(false)
    .describe("Keep what mended a rejection, and tell the planner and the executor."),
  shared: z
    .boolean()
    .default(false)
    .describe("Goals with no scope learn from each other. Without this, they have no lessons or playbooks."),
  max_tokens: z.int().min(100).default(2_000).describe("For all that one run is told."),
});

export const MAX_LESSON_LENGTH = 300;

const entry = {
  id: Name,
  blueprint: Name,
  scope: z.string().optional(),
  /** The beginning of the goal that the entry was learned from. New goals are compared with this text. */
  goal: z.string(),
  source_run_id: Name,
  learned_at: Timestamp,
  /** The latest runs that were given it, oldest first. */
  uses: z.array(
    z.object({
      run_id: Name,
      status: z.enum(["succeeded", "partial", "failed", "cancelled"]),
      at: Timestamp,
    }),
  ),
};

const Playbook = z.object({ kind: z.literal("playbook"), ...entry, steps: z.array(Step) });
const Lesson = z.object({ kind: z.literal("lesson"), ...entry, text: z.string() });

export const MemoryEntry = z.discriminatedUnion("kind", [Playbook, Lesson]);
export type MemoryEntry = z.infer<typeof MemoryEntry>;

/** What a run is told about earlier runs. It is stored in the run's log at the start, and never changes. */
export const RecalledMemory = z.object({
  flaky_tools: z.array(ToolTally),
  playbooks: z.array(Playbook.pick({ id: true, goal: true, steps: true })),
  lessons: z.array(Lesson.pick({ id: true, text: true })),
});
export type RecalledMemory = z.infer<typeof RecalledMemory>;

/** One run's calls to one tool. */
export const HealthSample = ToolTally.extend({ run_id: Name, at: Timestamp });
export type HealthSample = z.infer<typeof HealthSample>;

/**
 * An orchestrator sends this when a run has ended. The critic sends it, with `lessons`, when it has written the run's
 * lessons.
 */
export const LearningMessage = z.object({ run_id: Name, lessons: z.array(z.string()).optional() });
export type LearningMessage = z.infer<typeof LearningMessage>;

/**
 * A rejection that a later attempt corrected. It holds the critic's own words and tool names, and no other text from
 * the goal, the plan or a tool.
 */
export const CorrectedRejection = z.object({
  faults: z.array(z.string()),
  tools_when_rejected: z.array(z.string()),
  tools_when_accepted: z.array(z.string()),
});
export type CorrectedRejection = z.infer<typeof CorrectedRejection>;
