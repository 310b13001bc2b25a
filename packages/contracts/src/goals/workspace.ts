import * as z from "zod";
import { Text } from "../values/names.ts";

export const MAX_WORKSPACE = { bytes: 2 ** 30, files: 100_000 };

/** Where commands find the workspace. */
export const WORKSPACE_ROOT = "/workspace";

/**
 * The name of a snapshot's blob: the run that stored it, and its SHA-256. An absent id stands for an empty workspace.
 */
export const SnapshotId = z.string().regex(/^[\w-]+\/[0-9a-f]{64}$/, "must be the id of an uploaded folder");
export type SnapshotId = z.infer<typeof SnapshotId>;

export const FileChange = z.object({ path: z.string(), change: z.enum(["added", "modified", "deleted"]) });
export type FileChange = z.infer<typeof FileChange>;

const SnapshotRange = z.object({ from: SnapshotId.optional(), to: SnapshotId.optional() });

/** What a step did to the accepted files that it started from. */
export const WorkspaceChanges = SnapshotRange.extend({ changed: z.array(FileChange) });
export type WorkspaceChanges = z.infer<typeof WorkspaceChanges>;

/**
 * A snapshot, with changes to other files laid over it. Combining them needs git, so the rules only describe the
 * combination.
 */
export const WorkspaceFiles = z.object({ snapshot: SnapshotId.optional(), overlays: z.array(SnapshotRange) });
export type WorkspaceFiles = z.infer<typeof WorkspaceFiles>;

/** An accepted change, and how many had landed when its attempt started. */
export const LandedChange = WorkspaceChanges.extend({ step_id: z.string(), built_on: z.int() });
export type LandedChange = z.infer<typeof LandedChange>;

/** A path relative to the workspace's root. A path that leads out of the workspace still starts with `/` or `..`. */
export function normalizeWorkspacePath(path: string): string {
  const isRooted = `${path}/`.startsWith(`${WORKSPACE_ROOT}/`);
  const parts: string[] = [];
  for (const part of path.slice(isRooted ? WORKSPACE_ROOT.length : 0).split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return path.startsWith("/") && !isRooted ? `/${parts.join("/")}` : parts.join("/") || ".";
}

export const WorkspacePath = Text.refine(
  (path) => !/^(\/|\.\.(\/|$))|\0/.test(normalizeWorkspacePath(path)),
  "must be a path inside the workspace, from its root",
);

/**
 * A command that creates the files that git ignores, such as installed packages. Without `depends_on`, it is taken to
 * depend on every file.
 */
export const WorkspaceSetup = z.object({ command: Text, depends_on: z.array(WorkspacePath).optional() });
export type WorkspaceSetup = z.infer<typeof WorkspaceSetup>;

export const SetupCommand = z
  .union([Text, z.literal(false)], "must be a command, or false for none")
  .describe("Installs the dependencies. By default it is inferred from the lock file, and false runs none.");

export const BlueprintWorkspace = z.strictObject({
  /** Unset, it is `write` for a goal that has a workspace, and otherwise `none`. */
  access: z.enum(["none", "read", "write"]).optional(),
  setup: SetupCommand.optional(),
  setup_depends_on: z
    .array(WorkspacePath)
    .min(1)
    .optional()
    .describe("The only files that decide what setup makes. By default, any file may."),
  pinned: z.array(WorkspacePath).default([]),
  pin_tests: z
    .boolean()
    .optional()
    .describe("Also pins the existing tests, and the files that decide how they run."),
  browser: z
    .boolean()
    .optional()
    .describe(
      "Gives steps a browser, to try the pages that they serve. By default, as the executor's config says.",
    ),
});

export const GoalWorkspace = z.strictObject({
  snapshot: SnapshotId.optional(),
  setup: SetupCommand.optional(),
});

export const WorkspaceAccess = z.enum(["read", "write"]);
export type WorkspaceAccess = z.infer<typeof WorkspaceAccess>;

/** Which files a step may not change or delete. */
export const Pins = z.object({
  pinned: z.array(z.string()),
  pin_tests: z.boolean().optional(),
  /** The files that a person has allowed to be changed all the same. */
  unpinned: z.array(z.string()).optional(),
});
export type Pins = z.infer<typeof Pins>;

export const UnpinArguments = z.object({
  paths: z
    .array(z.string())
    .describe("Each file by its own path from the workspace's root, and no folder or glob"),
  reason: z.string().describe("For the person: what you will change in them, and why the step needs that"),
});

/** The files of one attempt. */
export const StepWorkspace = Pins.extend({
  access: WorkspaceAccess,
  accepted: WorkspaceFiles,
  /** The rejected attempt that this one continues. */
  carried: WorkspaceChanges.optional(),
  /** What that attempt, and those that it continued, said that they changed. */
  claimed_before: z.array(z.string()),
  setup: WorkspaceSetup.optional(),
});
export type StepWorkspace = z.infer<typeof StepWorkspace>;

export const WORKSPACE_SERVER = "workspace";
export const SHELL_TOOL = `${WORKSPACE_SERVER}__shell`;
export const START_TOOL = `${WORKSPACE_SERVER}__start`;
export const OUTPUT_TOOL = `${WORKSPACE_SERVER}__output`;
export const STOP_TOOL = `${WORKSPACE_SERVER}__stop`;
export const BROWSER_TOOL_PREFIX = `${WORKSPACE_SERVER}__browser_`;
export const UNPIN_TOOL = `${WORKSPACE_SERVER}__unpin`;
