import { formatProblems, InputError } from "@tercet/base";
import type { Difference } from "../git/differences.ts";
import { Git, GitError, tryGit } from "../git/git.ts";
import type { Repository } from "../snapshots/repository.ts";
import { requireNewBranch } from "./new-branch.ts";
import { type Changes, type CommitPlan, differencesIn, planCommit } from "./plan-commit.ts";
import { type WrittenCommit, writeCommits } from "./write-commits.ts";

interface NewBranch {
  folder: string;
  branch: string;
  message: string;
}

/**
 * Makes one commit on a new branch from HEAD, and another in each submodule that has a change. Either every branch is
 * made or none is. The working files, the index and the current branch stay as they are.
 *
 * Resolves to the commits, with each submodule's before the commit that points to it, and to what they change. If
 * HEAD has every change already, no branch is made.
 */
export async function applyToBranch(
  repository: Repository,
  differences: Difference[],
  { alternatives, ...newBranch }: NewBranch & Pick<Changes, "alternatives">,
) {
  const { folder, branch, message } = newBranch;
  await requireNewBranch(folder, branch);
  const parent = await tryGit(new Git(folder, process.env), "rev-parse", "--verify", "HEAD");
  const plan = await planCommit(
    repository,
    { differences, alternatives },
    { folder, env: process.env, parent, branch },
  );
  const conflicts = conflictsIn(plan);
  if (conflicts.length > 0) {
    throw new InputError(
      `No branch was made, because HEAD does not have these as they were uploaded:\n${formatProblems(conflicts)}\n` +
        "Commit or check out what was uploaded, or apply without --branch.",
    );
  }
  const committed = differencesIn(plan).toSorted((a, b) => (a.name < b.name ? -1 : 1));
  if (committed.length === 0) return { commits: [], committed };
  try {
    const commits = await writeCommits(repository, plan, { message });
    await createBranches(commits, `refs/heads/${branch}`);
    return { commits: commits.map(({ root, commit }) => ({ repository: root, commit })), committed };
  } catch (error) {
    throw error instanceof GitError ? new InputError(`No branch was made. ${error.message}`) : error;
  }
}

function conflictsIn({ conflicts, submodules }: CommitPlan): string[] {
  const inner = submodules.flatMap(({ path, plan }) =>
    conflictsIn(plan).map((conflict) => `${path}/${conflict}`),
  );
  return [...conflicts, ...inner];
}

/** Git has no transaction that spans repositories, so a branch is removed again if a later one cannot be made. */
async function createBranches([first, ...rest]: WrittenCommit[], ref: string): Promise<void> {
  if (!first) return;
  await first.git.run(["update-ref", ref, first.commit, ""]);
  await createBranches(rest, ref).catch(async (error: unknown) => {
    await first.git.run(["update-ref", "-d", ref, first.commit]);
    throw error;
  });
}
