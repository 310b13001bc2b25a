import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@tercet/base";
import { ancestorsOf, type Difference, GIT_MODE, type TreeEntry } from "../git/differences.ts";
import { decodePath, Git, tryGit } from "../git/git.ts";
import type { Repository } from "../snapshots/repository.ts";
import { requireNewBranch } from "./new-branch.ts";

/** What is to be committed in one of the user's repositories. Names start from the folder that `git` runs in. */
export interface CommitPlan {
  git: Git;
  parent: string | undefined;
  differences: Difference[];
  committedEntries: Map<string, TreeEntry>;
  submodules: { name: string; path: string; plan: CommitPlan }[];
  /** The paths that the parent does not have as they were uploaded. */
  conflicts: string[];
}

interface Destination {
  folder: string;
  env: NodeJS.ProcessEnv;
  parent: string | undefined;
  branch: string;
}

export interface Changes {
  /** From the uploaded files. */
  differences: Difference[];
  /**
   * Given if earlier versions of these changes may have been committed already. They lead from those versions to the
   * same files.
   */
  alternatives?: Difference[];
}

/** Shares the differences out between a repository and its submodules, and finds the conflicts. It writes nothing. */
export async function planCommit(
  repository: Repository,
  { differences: wanted, alternatives }: Changes,
  destination: Destination,
): Promise<CommitPlan> {
  const { folder, env, parent } = destination;
  const git = new Git(folder, { ...env, GIT_INDEX_FILE: repository.newPath() });
  const committedEntries = parent ? await listCommitEntries(git, parent) : new Map<string, TreeEntry>();
  const submoduleOf = ({ name }: Difference) =>
    ancestorsOf(name).find((ancestor) => committedEntries.get(ancestor)?.mode === GIT_MODE.submodule);

  const submodules: CommitPlan["submodules"] = [];
  for (const name of new Set(
    [...wanted, ...(alternatives ?? [])].flatMap((difference) => submoduleOf(difference) ?? []),
  )) {
    const within = (all: Difference[]) =>
      all
        .filter((difference) => submoduleOf(difference) === name)
        .map((difference) => ({ ...difference, name: difference.name.slice(name.length + 1) }));
    const inside = { differences: within(wanted), alternatives: alternatives && within(alternatives) };
    const path = decodePath(name);
    const submodule = await openSubmodule(destination, path, committedEntries.get(name)?.id);
    const plan = await planCommit(repository, inside, submodule);
    if (differencesIn(plan).length > 0) submodules.push({ name, path, plan });
  }

  async function probeIsCommitted(name: string, entry: TreeEntry | undefined): Promise<boolean> {
    const committedId = committedEntries.get(name)?.id;
    return (
      entry?.id === committedId ||
      (entry !== undefined && (await hashWithUsersGit(entry, { name, repository, git })) === committedId)
    );
  }
  const isOwn = (difference: Difference) => submoduleOf(difference) === undefined;
  const byName = new Map(wanted.filter(isOwn).map((difference) => [difference.name, difference]));
  if (alternatives) {
    for (const { name, after } of [...byName.values()])
      if (committedEntries.get(name)?.mode === after?.mode && (await probeIsCommitted(name, after)))
        byName.delete(name);
    for (const alternative of alternatives.filter(isOwn))
      if (await probeIsCommitted(alternative.name, alternative.before))
        byName.set(alternative.name, alternative);
  }
  const differences = [...byName.values()];
  const deleted = new Set(differences.flatMap(({ name, after }) => (after ? [] : [name])));
  const keptPaths = new Set([...committedEntries.keys()].filter((name) => !deleted.has(name)));
  const folders = new Set([...keptPaths].flatMap(ancestorsOf));
  const conflicts: string[] = [];
  for (const { name, before, after } of differences) {
    const isAsUploaded = await probeIsCommitted(name, before);
    // Git would silently drop a file above the new path, or a folder at the new path.
    const displacesAnotherPath =
      after && (folders.has(name) || ancestorsOf(name).some((ancestor) => keptPaths.has(ancestor)));
    if (!isAsUploaded || displacesAnotherPath) conflicts.push(decodePath(name));
  }
  return { git, parent, differences, committedEntries, submodules, conflicts };
}

/** With their names from the outermost repository. */
export function differencesIn({ differences, submodules }: CommitPlan): Difference[] {
  const inner = submodules.flatMap(({ name, plan }) =>
    differencesIn(plan).map((difference) => ({ ...difference, name: `${name}/${difference.name}` })),
  );
  return [...differences, ...inner];
}

/** A submodule's commit follows the one that the outer commit points to, so that the pointer gains nothing else. */
async function openSubmodule(
  outer: Destination,
  path: string,
  parent: string | undefined,
): Promise<Destination> {
  const folder = join(outer.folder, path);
  // A git hook sets these, and they would lead every command back to the outer repository.
  const env = { ...outer.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined };
  const hasParent =
    existsSync(join(folder, ".git")) &&
    (await tryGit(new Git(folder, env), "cat-file", "-e", `${parent}^{commit}`)) !== undefined;
  if (!hasParent) {
    throw new InputError(
      `No branch was made, because the submodule ${folder} does not have the commit that HEAD points to. ` +
        "Fetch it with: git submodule update --init --recursive",
    );
  }
  await requireNewBranch(folder, outer.branch, env);
  return { folder, env, parent, branch: outer.branch };
}

/** The user's own git computes the id, because it may store a file with other line ends or through a filter. */
export function hashWithUsersGit(
  { id, mode }: TreeEntry,
  { name, repository, git, stores }: { name: string; repository: Repository; git: Git; stores?: boolean },
): Promise<string> {
  const input = repository.git.stream(["cat-file", "blob", id]);
  const filterFlag = mode === GIT_MODE.link ? "--no-filters" : `--path=${decodePath(name)}`;
  return git.runForText(["hash-object", ...(stores ? ["-w"] : []), "--stdin", filterFlag], { input });
}

export async function listCommitEntries(git: Git, commit: string): Promise<Map<string, TreeEntry>> {
  const lines = await git.runForFields(["ls-tree", "-z", "-r", commit]);
  return new Map(
    lines.map((line) => {
      const [mode = "", , id = ""] = line.split(/[ \t]/);
      return [line.slice(line.indexOf("\t") + 1), { mode, id }];
    }),
  );
}
