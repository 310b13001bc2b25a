import * as z from "zod";
import { WorkspaceSetup } from "./workspace.ts";

/** The setup that a goal or its blueprint asks for. With no `command`, one may be inferred from the lock file. */
export const SetupChoice = WorkspaceSetup.partial().extend({ may_infer: z.boolean() });
export type SetupChoice = z.infer<typeof SetupChoice>;

export const SetupOutcome = z.object({
  ok: z.boolean(),
  /** Such as "exited with 1". */
  ending: z.string(),
  /** The end of what the command printed. */
  output: z.string(),
});
export type SetupOutcome = z.infer<typeof SetupOutcome>;

export const SetupResult = SetupOutcome.extend({
  command: z.string(),
  /** Set if nobody gave a command, to name the file that it was chosen from. */
  inferred_from: z.string().optional(),
});
export type SetupResult = z.infer<typeof SetupResult>;

export const Program = z.object({ name: z.string(), version: z.string().optional() });
export type Program = z.infer<typeof Program>;

/** A script of package.json, a target of a Makefile, or the like. */
export const ProjectScript = z.object({ file: z.string(), name: z.string(), command: z.string().optional() });
export type ProjectScript = z.infer<typeof ProjectScript>;

/** An AGENTS.md or a CLAUDE.md, as it was uploaded. One that is too long, or is not text, is only named. */
export const InstructionFile = z.object({ path: z.string(), text: z.string().optional() });
export type InstructionFile = z.infer<typeof InstructionFile>;

/** What an executor found out about a workspace before any model was called. */
export const Project = z.object({
  setup: SetupResult.optional(),
  /** The well-known programs that commands can start. */
  programs: z.array(Program),
  scripts: z.array(ProjectScript),
  instructions: z.array(InstructionFile),
});
export type Project = z.infer<typeof Project>;
