import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, join, posix, sep } from "node:path";
import { InputError, quote } from "@tercet/base";
import { normalizeWorkspacePath } from "@tercet/contracts";

/**
 * Returns a path relative to the workspace's root. Throws if the path leads outside the workspace or into
 * .git.
 */
export function safeRelativePath(given: string): string {
  const path = normalizeWorkspacePath(given);
  if (posix.isAbsolute(path) || path.split("/")[0] === ".." || path.includes("\0"))
    throw new InputError(`${quote(given)} is outside the workspace. Give a path from its root.`);
  if (path.split("/").some((part) => part.toLowerCase() === ".git"))
    throw new InputError(`${quote(given)} is in .git, which is no part of the workspace.`);
  return path;
}

/**
 * Follows a path's links and returns the real path, which need not exist. Throws if the links lead outside
 * the workspace.
 */
export async function resolveInsideWorkspace(root: string, given: string): Promise<string> {
  const missingParts: string[] = [];
  let existingPath = join(root, safeRelativePath(given));
  for (; !(await lstat(existingPath).catch(() => undefined)); existingPath = dirname(existingPath))
    missingParts.unshift(basename(existingPath));
  const realPath = await realpath(existingPath).catch(() => undefined);
  if (realPath === root || realPath?.startsWith(`${root}${sep}`)) return join(realPath, ...missingParts);
  throw new InputError(
    `${quote(given)} is a link that leads ${realPath ? "outside the workspace" : "to no file in the workspace"}.`,
  );
}
