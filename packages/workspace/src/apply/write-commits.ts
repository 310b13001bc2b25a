import { type Difference, GIT_MODE, indexLines } from "../git/differences.ts";
import { type Git, joinFields, tryGit } from "../git/git.ts";
import type { Repository } from "../snapshots/repository.ts";
import { type CommitPlan, hashWithUsersGit } from "./plan-commit.ts";

const DEFAULT_AUTHOR = { name: "Tercet", email: "tercet@localhost" };

export interface WrittenCommit {
  git: Git;
  /** The top of the repository that has the commit. */
  root: string;
  commit: string;
}

/** Stores a plan's commits, on no branch yet. The plan's own commit comes last, after those of its submodules. */
export async function writeCommits(
  repository: Repository,
  { git, parent, differences, committedEntries, submodules }: CommitPlan,
  { message, fallbackAuthor = DEFAULT_AUTHOR }: { message: string; fallbackAuthor?: typeof DEFAULT_AUTHOR },
): Promise<WrittenCommit[]> {
  // A submodule does not read the outer repository's config, which may be the only place that names the user.
  const identity = (await tryGit(git, "var", "GIT_COMMITTER_IDENT")) ?? "";
  const [, name = fallbackAuthor.name, email = fallbackAuthor.email] = /^(.*) <(.*)>/.exec(identity) ?? [];

  const commits: WrittenCommit[] = [];
  const changes: Difference[] = [];
  for (const submodule of submodules) {
    commits.push(
      ...(await writeCommits(repository, submodule.plan, { message, fallbackAuthor: { name, email } })),
    );
    const after = { mode: GIT_MODE.submodule, id: commits.at(-1)?.commit ?? "" };
    changes.push({ name: submodule.name, before: undefined, after });
  }
  for (const { name, before, after } of differences) {
    const keptMode = before?.mode === after?.mode ? committedEntries.get(name)?.mode : undefined;
    const entry = after && { ...after, mode: keptMode ?? after.mode };
    const stored = entry && {
      ...entry,
      id: await hashWithUsersGit(entry, { name, repository, git, stores: true }),
    };
    changes.push({ name, before, after: stored });
  }

  const prefix = Buffer.from(await git.runForText(["rev-parse", "--show-prefix"])).toString("latin1");
  const lines = indexLines(changes.map((change) => ({ ...change, name: prefix + change.name })));
  await git.run(["read-tree", parent ?? "--empty"]);
  await git.run(["update-index", "-z", "--index-info"], { input: joinFields(lines) });
  const tree = await git.runForText(["write-tree"]);
  const author = identity ? [] : ["-c", `user.name=${name}`, "-c", `user.email=${email}`];
  const commit = await git.runForText([...author, "commit-tree", tree, ...(parent ? ["-p", parent] : [])], {
    input: Buffer.from(message.replaceAll("\0", "")),
  });
  return [...commits, { git, root: await git.runForText(["rev-parse", "--show-toplevel"]), commit }];
}
