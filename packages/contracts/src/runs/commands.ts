import { Json, JsonObject } from "@tercet/base";
import * as z from "zod";
import { Criterion } from "../goals/plan.ts";
import { SetupCommand } from "../goals/workspace.ts";
import { Name, Text, Timestamp } from "../values/names.ts";

/**
 * The fields of every command. A command is logged once in its run, as applied or refused, and its sender reads the
 * outcome there.
 */
export const Command = z.object({ command_id: Name, run_id: Name });
export type Command = z.infer<typeof Command>;

export const Answer = Command.extend({
  request_id: z.string(),
  /**
   * Any text is accepted here, so that a wrong choice is refused in the run's log, where the sender looks for the
   * outcome.
   */
  choice: z.string(),
  text: z.string().optional(),
  /** With `approve`: all the arguments that the call is to have. */
  arguments: JsonObject.optional(),
  /** With `accept`: what is filled in to a tool server's form. */
  values: JsonObject.optional(),
});
export type Answer = z.infer<typeof Answer>;

export const Cancel = Command.extend({ text: z.string().optional() });
export type Cancel = z.infer<typeof Cancel>;

export const MAX_MESSAGE_LENGTH = 20_000;

const MessageText = Text.max(MAX_MESSAGE_LENGTH, `must have at most ${MAX_MESSAGE_LENGTH} characters`);

/** A message to a run. If the run has ended, a new run continues it. */
export const Tell = Command.extend({ text: MessageText });
export type Tell = z.infer<typeof Tell>;

export const MAX_SIGNAL_BYTES = 64 * 1024;

/** Ends a step that waits for a signal of this name. If no step does yet, the run keeps the signal. */
export const Signal = Command.extend({
  name: Name,
  data: Json.optional().describe("The output of the step that waits. By default, {}."),
  happened_at: Timestamp.optional().describe(
    "When the event happened, if that was before the bus stored this command. It decides whether the signal is in time.",
  ),
});
export type Signal = z.infer<typeof Signal>;

export const Retry = Command.extend({
  setup: SetupCommand.optional().describe(
    "Takes the place of the old run's setup command. With false, none is run.",
  ),
  text: MessageText.optional().describe("A message for the new run."),
});
export type Retry = z.infer<typeof Retry>;

/** What the caller of a stepped run may add when it asks for a verdict. */
export const CallerEvidence = z.object({
  /** Shown to the critic as claims, beside the journal. */
  evidence: z.array(z.string()).default([]),
  /** Checked in addition to the step's own criteria, for this attempt only. */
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

/**
 * A person's opinion of whether one verdict was right. A later label for the same verdict replaces the earlier label.
 */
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
  /** Set by an orchestrator when a tick of the schedule has come. A command without it starts an extra run by hand. */
  due_at: Timestamp.optional(),
});
export type FireCommand = z.infer<typeof FireCommand>;

/** An orchestrator sends this to the orchestrators' own queue when a run's deadline or a request's expiry has come. */
export const TickCommand = z.object({ run_id: Name, due_at: Timestamp });
export type TickCommand = z.infer<typeof TickCommand>;

export type CommandKind =
  "answer" | "tell" | "signal" | "cancel" | "hold" | "retry" | "step" | "label" | "erase" | "fire" | "tick";
