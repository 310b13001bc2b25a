import { Json } from "@tercet/base";
import * as z from "zod";
import { Guardrails } from "../blueprints/guardrails.ts";
import { Price } from "../blueprints/prices.ts";
import { ToolPolicy } from "../blueprints/tool-policy.ts";
import { SetupChoice } from "../goals/project.ts";
import { SnapshotId, WorkspaceFiles } from "../goals/workspace.ts";
import { RecalledMemory } from "../records/memory.ts";
import { Message } from "../runs/messages.ts";
import { CallRuling, ToolUse } from "../tools/tools.ts";
import { EarlierWrite } from "../tools/writes.ts";
import { Name } from "../values/names.ts";
import { MAX_INLINE_OUTPUT_BYTES } from "../values/stored-output.ts";
import { ContextSettings } from "./compaction.ts";
import { WriteCheck } from "./judgement.ts";
import { aboutStep, commonTaskFields, runChecks } from "./task-fields.ts";

export const SetupTask = z.object({
  kind: z.literal("setup"),
  ...commonTaskFields,
  specialist: Name,
  workspace: z.object({ upload: SnapshotId.optional(), accepted: WorkspaceFiles, setup: SetupChoice }),
});

export type SetupTask = z.infer<typeof SetupTask>;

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
