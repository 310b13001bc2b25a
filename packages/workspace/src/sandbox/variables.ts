import { dirname } from "node:path";
import type { WorkspaceSettings } from "@tercet/config";
import type { CommandFolders } from "./command-folders.ts";
import { SANDBOX_HOME } from "./mounts.ts";

/** The environment that every command starts with. */
export function resolveVariables(
  { sandbox }: WorkspaceSettings,
  { home }: CommandFolders,
): Record<string, string> {
  return {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    HOME: sandbox ? SANDBOX_HOME : home,
    LANG: "C.UTF-8",
  };
}
