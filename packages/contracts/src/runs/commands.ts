import { JsonObject } from "@tercet/base";
import * as z from "zod";
import { Criterion } from "../goals/plan.ts";
import { Name, Text, Timestamp } from "../values/names.ts";

/** Each is logged once in its run, as applied or refused. That is how its sender learns the outcome. */
export const Command = z.object({ command_id: Name, run_id: Name });
export type Command = z.infer<typeof Command>;

export const Answer = Command.extend({
  request_id: z.string(),
  /** Any word, so that a wrong one is refused in the run's log, where its sender looks. */
  choice: z.string(),
  text: z.string().optional(),
  /** With `approve`: all the arguments that the call is to have. */
  arguments: JsonObject.optional(),
});
export type Answer = z.infer<typeof Answer>;

export const Cancel = Command.extend({ text: z.string().optional() });
export type Cancel = z.infer<typeof Cancel>;

/** What the caller of a stepped run brings to a verdict. */
export const CallerEvidence = z.object({
  /** Shown to the critic as claims, beside the journal. */
  evidence: z.array(z.string()).default([]),
  /** Beside the step's own, and for this attempt alone. */
  criteria: z.array(Criterion).default([]),
});
export type CallerEvidence = z.infer<typeof CallerEvidence>;

const aboutStep = Command.extend({ step_id: Name });

/** Moves one step of a stepped run. */
export const StepCommand = z.discriminatedUnion("action", [
  aboutStep.extend({ action: z.literal("execute") }),
  aboutStep.extend({ action: z.literal("verify"), ...CallerEvidence.shape }),
  aboutStep.extend({ action: z.literal("escalate"), reason: Text }),
]);
export type StepCommand = z.infer<typeof StepCommand>;

/** A person's word on one verdict. A later one takes its place. */
export const LabelCommand = Command.extend({
  /** Of the attempt that was judged, or `@final` for the final review. */
  attempt_id: z.string(),
  label: z.enum(["right", "wrong"]),
  text: z.string().optional(),
});
export type LabelCommand = z.infer<typeof LabelCommand>;

/** Starts a schedule's run. Its outcome is in the schedule's record, under its `command_id`. */
export const FireCommand = z.object({
  command_id: Name,
  schedule: Name,
  /** From an orchestrator: a tick has come. Without it, the run is one beside the ticks. */
  due_at: Timestamp.optional(),
});
export type FireCommand = z.infer<typeof FireCommand>;

/** From an orchestrator to any of them: this run's due time has come. */
export const TickCommand = z.object({ run_id: Name, due_at: Timestamp });
export type TickCommand = z.infer<typeof TickCommand>;

export type CommandKind = "answer" | "cancel" | "hold" | "retry" | "step" | "label" | "fire" | "tick";
