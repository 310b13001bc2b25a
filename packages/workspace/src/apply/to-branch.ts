import { formatProblems, InputError, quote } from "@tercet/base";
import { ancestorsOf, type Difference, GIT_MODE, indexLines, type TreeEntry } from "../git/differences.ts";
import { decodePath, Git, GitError, joinFields } from "../git/git.ts";
import { EMPTY_SNAPSHOT, type Repository } from "../snapshots/repository.ts";

const DEFAULT_AUTHOR = ["-c", "user.name=Tercet", "-c", "user.email=tercet@localhost"];

interface NewBranch {
  folder: string;
  branch: string;
  message: string;
}

/** Makes one commit on a new branch from HEAD. The working files, the index and the current branch stay as they are. */
export async function applyToBranch(repository: Repository, differences: Difference[], newBranch: NewBranch) {
  const { folder, branch, message } = newBranch;
  const git = new Git(folder, { ...process.env, GIT_INDEX_FILE: repository.newPath() });
  const tryGit = (...args: string[]) =>
    git.runForText(args).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      return undefined;
    });
  const ref = `refs/heads/${branch}`;
  const prefix = await tryGit("rev-parse", "--show-prefix");
  if (prefix === undefined)
    throw new InputError(`${folder} is not in a git repository, so it can have no branch.`);
  if (branch.startsWith("-") || (await tryGit("check-ref-format", ref)) === undefined)
    throw new InputError(`${quote(branch)} is not a name that git allows for a branch.`);
  if (await tryGit("rev-parse", "--verify", ref))
    throw new InputError(`The branch ${branch} exists. Choose another name.`);
  const head = await tryGit("rev-parse", "--verify", "HEAD");
  const committedEntries = await listCommitEntries(git, head ?? EMPTY_SNAPSHOT.tree);

  // The user's own git computes the id, because it may store a file with other line ends or through a filter.
  async function hashWithUsersGit(name: string, entry: TreeEntry | undefined, ...flags: string[]) {
    if (!entry) return undefined;
    const input = repository.git.stream(["cat-file", "blob", entry.id]);
    const filterFlag = entry.mode === GIT_MODE.link ? "--no-filters" : `--path=${decodePath(name)}`;
    return {
      ...entry,
      id: await git.runForText(["hash-object", ...flags, "--stdin", filterFlag], { input }),
    };
  }

  const deleted = new Set(differences.flatMap(({ name, after }) => (after ? [] : [name])));
  const keptPaths = new Set([...committedEntries.keys()].filter((name) => !deleted.has(name)));
  const folders = new Set([...keptPaths].flatMap(ancestorsOf));
  const conflicts: string[] = [];
  for (const { name, before, after } of differences) {
    const isAsUploaded = [before?.id, (await hashWithUsersGit(name, before))?.id].includes(
      committedEntries.get(name)?.id,
    );
    // Git would silently drop a submodule or a file above the new path, or a folder at the new path.
    const displacesAnotherPath =
      after && (folders.has(name) || ancestorsOf(name).some((ancestor) => keptPaths.has(ancestor)));
    if (!isAsUploaded || displacesAnotherPath) conflicts.push(decodePath(name));
  }
  if (conflicts.length > 0) {
    throw new InputError(
      `No branch was made, because HEAD does not have these as they were uploaded:\n${formatProblems(conflicts)}\n` +
        "Commit or check out what was uploaded, or apply without --branch.",
    );
  }

  const changes: Difference[] = [];
  for (const { name, before, after } of differences) {
    const mode = before?.mode === after?.mode ? committedEntries.get(name)?.mode : undefined;
    const entry = await hashWithUsersGit(name, after && { ...after, mode: mode ?? after.mode }, "-w");
    changes.push({ name: Buffer.from(prefix).toString("latin1") + name, before, after: entry });
  }
  await git.run(["read-tree", head ?? "--empty"]);
  await git.run(["update-index", "-z", "--index-info"], { input: joinFields(indexLines(changes)) });
  const tree = await git.runForText(["write-tree"]);
  const author = (await tryGit("var", "GIT_COMMITTER_IDENT")) ? [] : DEFAULT_AUTHOR;
  const input = Buffer.from(message.replaceAll("\0", ""));
  const commit = await git.runForText([...author, "commit-tree", tree, ...(head ? ["-p", head] : [])], {
    input,
  });
  await git.run(["update-ref", ref, commit, ""]);
}

async function listCommitEntries(git: Git, commit: string): Promise<Map<string, TreeEntry>> {
  const lines = await git.runForFields(["ls-tree", "-z", "-r", commit]);
  return new Map(
    lines.map((line) => {
      const [mode = "", , id = ""] = line.split(/[ \t]/);
      return [line.slice(line.indexOf("\t") + 1), { mode, id }];
    }),
  );
}
