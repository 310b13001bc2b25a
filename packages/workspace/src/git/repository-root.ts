import { Git, tryGit } from "./git.ts";

/** Resolves to the top of the git repository that a folder is in, if it is in one. */
export async function readRepositoryRoot(
  folder: string,
  { leavesSubmodules = false } = {},
): Promise<string | undefined> {
  const git = new Git(folder, process.env);
  const outer = leavesSubmodules && (await tryGit(git, "rev-parse", "--show-superproject-working-tree"));
  return outer
    ? readRepositoryRoot(outer, { leavesSubmodules })
    : tryGit(git, "rev-parse", "--show-toplevel");
}
