import { InputError, quote } from "@tercet/base";
import { Git, tryGit } from "../git/git.ts";

/** Throws unless the folder's repository can be given a new branch of this name. */
export async function requireNewBranch(folder: string, branch: string, env = process.env): Promise<void> {
  const git = new Git(folder, env);
  const root = await tryGit(git, "rev-parse", "--show-toplevel");
  if (root === undefined)
    throw new InputError(`${folder} is not in a git repository, so it can have no branch.`);
  const isReserved = branch.startsWith("-") || branch === "HEAD" || branch === "@";
  if (isReserved || (await tryGit(git, "check-ref-format", `refs/heads/${branch}`)) === undefined)
    throw new InputError(`${quote(branch)} is not a name that git allows for a branch.`);

  const branches = await git.runForText(["for-each-ref", "--format=%(refname:strip=2)", "refs/heads"]);
  // Git names branches as files are named, so `fix` and `fix/typo` cannot both exist.
  const obstacle = branches
    .split("\n")
    .find((other) => `${other}/`.startsWith(`${branch}/`) || branch.startsWith(`${other}/`));
  if (obstacle === undefined) return;
  const consequence = obstacle === branch ? "" : `, so git allows no branch ${branch}`;
  throw new InputError(`The branch ${obstacle} exists in ${root}${consequence}. Choose another name.`);
}
