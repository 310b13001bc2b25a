import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, join, posix, sep } from "node:path";
import { InputError, inWorkspace, quote } from "@tercet/contracts";

/** A path as the workspace's own, with nothing in it that leads out. */
export function relativePath(given: string): string {
  const path = inWorkspace(given);
  if (posix.isAbsolute(path) || path.split("/")[0] === ".." || path.includes("\0"))
    throw new InputError(`${quote(given)} is outside the workspace. Give a path from its root.`);
  if (path.split("/").some((part) => part.toLowerCase() === ".git"))
    throw new InputError(`${quote(given)} is in .git, which is no part of the workspace.`);
  return path;
}

/** Where a path really is, once its links are followed. It need not exist. */
export async function confined(root: string, given: string): Promise<string> {
  const missing: string[] = [];
  let existing = join(root, relativePath(given));
  for (; !(await lstat(existing).catch(() => undefined)); existing = dirname(existing))
    missing.unshift(basename(existing));
  const real = await realpath(existing).catch(() => undefined);
  if (real === root || real?.startsWith(`${root}${sep}`)) return join(real, ...missing);
  throw new InputError(
    `${quote(given)} is a link that leads ${real ? "outside the workspace" : "to no file in the workspace"}.`,
  );
}
