import * as z from "zod";
import { JsonObject } from "./json.ts";
import { Name, Timestamp } from "./names.ts";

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

/** From an orchestrator to any of them: this run's due time has come. */
export const Tick = z.object({ run_id: Name, due_at: Timestamp });
export type Tick = z.infer<typeof Tick>;

export type CommandKind = "answer" | "cancel" | "retry" | "tick";
