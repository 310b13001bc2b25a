import { Git, GitError } from "./git.ts";

/** Runs a command whose failure is an answer, such as "there is no such ref". */
export function tryGit(git: Git, ...args: string[]): Promise<string | undefined> {
  return git.runForText(args).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    return undefined;
  });
}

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
