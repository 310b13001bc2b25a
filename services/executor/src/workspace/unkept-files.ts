import { relative } from "node:path";
import type { FileChange } from "@tercet/contracts";
import { type Checkout, isNeverUploaded, resolveInsideWorkspace } from "@tercet/workspace";
import { describePaths } from "./listing.ts";

// What the model is told about files that it made, and that will not reach the user.

const IGNORED_FILE_ADVICE =
  "The critic and the user will not get such a file, so do not list it as changed. If it is part of the work, give it another path or add an exception to .gitignore.";

export async function describeIgnoredFile(checkout: Checkout, path: string): Promise<string | undefined> {
  const realPath = relative(checkout.root, await resolveInsideWorkspace(checkout.root, path));
  if (!(await checkout.isIgnored(realPath))) return undefined;
  return `${path} was written, but will NOT be kept, because git ignores it or setup made it. ${IGNORED_FILE_ADVICE}`;
}

/** Resolves to a function that describes the ignored paths which have appeared since. */
export async function watchForIgnoredFiles(checkout: Checkout): Promise<() => Promise<string | undefined>> {
  const listIgnored = () => checkout.listUntracked({ onlyIgnored: true });
  const earlierNames = new Set(await listIgnored());
  return async () => {
    const names = (await listIgnored()).filter((name) => !earlierNames.has(name));
    const paths = names.map((name) => Buffer.from(name, "latin1").toString());
    return paths.length > 0
      ? `Git ignores these new paths, so they will not be kept: ${describePaths(paths)}. ${IGNORED_FILE_ADVICE}`
      : undefined;
  };
}

export function describeUnappliedChanges(changes: FileChange[]): string | undefined {
  const paths = changes
    .filter(({ path, change }) => change !== "deleted" && isNeverUploaded(path))
    .map(({ path }) => path);
  return paths.length > 0
    ? `Files with these names hold the user's secrets or settings, and are never written to the user's folder: ${describePaths(paths)}. Remove them before you finish. New variables belong in a template such as .env.example.`
    : undefined;
}
