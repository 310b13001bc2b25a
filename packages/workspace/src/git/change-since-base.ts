import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError, quote } from "@tercet/base";
import { isNeverUploaded, isSharedEnvFile } from "../snapshots/private-files.ts";
import { decodePath, Git, GitError, tryGit } from "./git.ts";

export interface ChangeSinceBase {
  /** Empty if nothing has changed. It is cut short once it is over `maxBytes`. */
  patch: string;
  /** The changed files that may hold secrets, and so are not in the patch. */
  withheld: string[];
}

/**
 * Reads how a folder's working files differ from the commit at which HEAD left `ref`. New files count unless git
 * ignores them. The user's repository is only read.
 */
export async function readChangeSinceBase(
  folder: string,
  ref: string,
  { maxBytes }: { maxBytes: number },
): Promise<ChangeSinceBase> {
  const git = new Git(folder, process.env);
  const base = await readMergeBase(git, folder, ref);
  const scratch = await mkdtemp(join(tmpdir(), "tercet-base-"));
  try {
    const { tree, objectsEnv } = await writeTreeOfWorkingFiles(git, scratch);
    const prefix = await git.runForText(["rev-parse", "--show-prefix"]);
    // With no working files and no index, git sees no .gitattributes, with which a change could hide its own diff.
    const gitWithoutFiles = git.with(
      {
        ...objectsEnv,
        GIT_DIR: await git.runForText(["rev-parse", "--absolute-git-dir"]),
        GIT_WORK_TREE: scratch,
        GIT_INDEX_FILE: join(scratch, "no-index"),
      },
      scratch,
    );
    const diffTreeFrom = (commit: string) => [
      "-c",
      "core.quotePath=false",
      "diff-tree",
      "-r",
      `--relative=${prefix}`,
      commit,
      tree,
    ];
    const listChangedSince = async (commit: string) =>
      (
        await gitWithoutFiles.runForFields([...diffTreeFrom(commit), "-z", "--name-only", "--no-renames"])
      ).map(decodePath);
    // The user may have filled a template such as .env.example in with real keys.
    const uncommitted = new Set(await listChangedSince("HEAD"));
    const withheld = (await listChangedSince(base)).filter(
      (path) => isNeverUploaded(path) || (isSharedEnvFile(path) && uncommitted.has(path)),
    );
    const exclusions = withheld.map((path) => `:(exclude,literal)${prefix}${path}`);
    const patch = await gitWithoutFiles.run([...diffTreeFrom(base), "-p", "-M", "--", ...exclusions], {
      maxBytes,
    });
    return { patch: patch.toString(), withheld };
  } catch (error) {
    throw error instanceof GitError
      ? new InputError(`The change in ${folder} could not be read. ${error.message}`)
      : error;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function readMergeBase(git: Git, folder: string, ref: string): Promise<string> {
  const isShallow = await tryGit(git, "rev-parse", "--is-shallow-repository");
  if (isShallow === undefined)
    throw new InputError(`${folder} is not in a git repository, so it has no base to compare with.`);
  const commit = await tryGit(git, "rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`);
  const base = commit && (await tryGit(git, "merge-base", "HEAD", commit));
  if (base) return base;

  const problem = commit
    ? `HEAD and ${quote(ref)} have no commit in common in ${folder}.`
    : `${quote(ref)} is not a branch, tag or commit of ${folder}.`;
  const advice =
    isShallow === "true"
      ? "The clone is shallow. Fetch the base and its history, with git fetch --unshallow, or with fetch-depth: 0 in actions/checkout."
      : "To see the branches that there are: git branch --all";
  throw new InputError(`${problem} ${advice}`);
}

/** The index is a copy, and new objects go to `scratch`. Git needs `objectsEnv` to find them. */
async function writeTreeOfWorkingFiles(git: Git, scratch: string) {
  const readGitPath = (name: string) =>
    git.runForText(["rev-parse", "--path-format=absolute", "--git-path", name]);
  const [index, objects] = [join(scratch, "index"), join(scratch, "objects")];
  const usersIndex = await readGitPath("index");
  // Git compares the index's time with each file's, to know which files it must read again.
  if (existsSync(usersIndex)) await cp(usersIndex, index, { preserveTimestamps: true });
  await mkdir(join(objects, "info"), { recursive: true });
  await writeFile(join(objects, "info", "alternates"), await readGitPath("objects"));
  const objectsEnv = { GIT_OBJECT_DIRECTORY: objects };
  const scratchGit = git.with({ ...objectsEnv, GIT_INDEX_FILE: index });
  const settings = ["core.splitIndex=false", "core.fsmonitor=", "core.safecrlf=false"].flatMap((setting) => [
    "-c",
    setting,
  ]);
  await scratchGit.run([...settings, "add", "--all", "."]);
  return { tree: await scratchGit.runForText([...settings, "write-tree"]), objectsEnv };
}
