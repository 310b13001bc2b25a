import { InputError, listProblems, quote } from "@tercet/contracts";
import { ancestorsOf, type Difference, type Entry, indexLines, MODE } from "./changes.ts";
import { Git, GitError, joined, readable } from "./git.ts";
import { EMPTY, type Repository } from "./repository.ts";

const NOBODY = ["-c", "user.name=Tercet", "-c", "user.email=tercet@localhost"];

interface NewBranch {
  folder: string;
  branch: string;
  message: string;
}

/** Makes one commit on a new branch from HEAD. The working files, the index and the current branch stay as they are. */
export async function applyToBranch(repository: Repository, differences: Difference[], wanted: NewBranch) {
  const { folder, branch, message } = wanted;
  const git = new Git(folder, { ...process.env, GIT_INDEX_FILE: repository.newPath() });
  const ask = (...args: string[]) =>
    git.text(args).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      return undefined;
    });
  const ref = `refs/heads/${branch}`;
  const prefix = await ask("rev-parse", "--show-prefix");
  if (prefix === undefined)
    throw new InputError(`${folder} is not in a git repository, so it can have no branch.`);
  if (branch.startsWith("-") || (await ask("check-ref-format", ref)) === undefined)
    throw new InputError(`${quote(branch)} is not a name that git allows for a branch.`);
  if (await ask("rev-parse", "--verify", ref))
    throw new InputError(`The branch ${branch} exists. Choose another name.`);
  const head = await ask("rev-parse", "--verify", "HEAD");
  const committed = await entriesOf(git, head ?? EMPTY.tree);

  // By the user's own git, which may store a file with other line ends, or through a filter.
  async function stored(name: string, entry: Entry | undefined, ...flags: string[]) {
    if (!entry) return undefined;
    const input = repository.git.stream(["cat-file", "blob", entry.id]);
    const as = entry.mode === MODE.link ? "--no-filters" : `--path=${readable(name)}`;
    return { ...entry, id: await git.text(["hash-object", ...flags, "--stdin", as], { input }) };
  }

  const deleted = new Set(differences.flatMap(({ name, after }) => (after ? [] : [name])));
  const staying = new Set([...committed.keys()].filter((name) => !deleted.has(name)));
  const folders = new Set([...staying].flatMap(ancestorsOf));
  const conflicts: string[] = [];
  for (const { name, before, after } of differences) {
    const isAsUploaded = [before?.id, (await stored(name, before))?.id].includes(committed.get(name)?.id);
    // Git would drop, without a word, a submodule or file above the path, or a folder at it.
    const displaces = after && (folders.has(name) || ancestorsOf(name).some((above) => staying.has(above)));
    if (!isAsUploaded || displaces) conflicts.push(readable(name));
  }
  if (conflicts.length > 0) {
    throw new InputError(
      `No branch was made, because HEAD does not have these as they were uploaded:\n${listProblems(conflicts)}\n` +
        "Commit or check out what was uploaded, or apply without --branch.",
    );
  }

  const changes: Difference[] = [];
  for (const { name, before, after } of differences) {
    const mode = before?.mode === after?.mode ? committed.get(name)?.mode : undefined;
    const entry = await stored(name, after && { ...after, mode: mode ?? after.mode }, "-w");
    changes.push({ name: Buffer.from(prefix).toString("latin1") + name, before, after: entry });
  }
  await git.bytes(["read-tree", head ?? "--empty"]);
  await git.bytes(["update-index", "-z", "--index-info"], { input: joined(indexLines(changes)) });
  const tree = await git.text(["write-tree"]);
  const author = (await ask("var", "GIT_COMMITTER_IDENT")) ? [] : NOBODY;
  const input = Buffer.from(message.replaceAll("\0", ""));
  const commit = await git.text([...author, "commit-tree", tree, ...(head ? ["-p", head] : [])], { input });
  await git.bytes(["update-ref", ref, commit, ""]);
}

async function entriesOf(git: Git, commit: string): Promise<Map<string, Entry>> {
  const lines = await git.fields(["ls-tree", "-z", "-r", commit]);
  return new Map(
    lines.map((line) => {
      const [mode = "", , id = ""] = line.split(/[ \t]/);
      return [line.slice(line.indexOf("\t") + 1), { mode, id }];
    }),
  );
}
