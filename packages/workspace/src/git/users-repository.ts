import { Git, GitError } from "./git.ts";

/** Runs a command whose failure is an answer, such as "there is no such ref". */
export function tryGit(git: Git, ...args: string[]): Promise<string | undefined> {
  return git.runForText(args).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    return undefined;
  });
}

/** Resolves to the top of the git repository that a folder is in, if it is in one. */
export function readRepositoryRoot(folder: string): Promise<string | undefined> {
  return tryGit(new Git(folder, process.env), "rev-parse", "--show-toplevel");
}
