import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@tercet/base";
import { GIT_MODE } from "../git/differences.ts";
import { decodePath, Git, GitError, pathInside } from "../git/git.ts";

export interface TrackedFile {
  /** From the uploaded folder, with one character for each byte. */
  name: string;
  /** Reads the version that was last committed or staged. */
  readStagedContent(): Promise<Buffer>;
}

/** What one of the user's own repositories says about the files in the uploaded folder. */
export interface RepositoryListing {
  tracked: TrackedFile[];
  /** This covers a .gitignore above the folder and the user's git settings. No tracked file is among these. */
  ignored: string[];
  /** The submodules that are checked out, each with a slash at its end. */
  submodules: string[];
}

/** A repository's config may name a program to run whenever the index is read. */
const WITHOUT_MONITOR = ["-c", "core.fsmonitor="];

/** Git sets these for its hooks, and they name the outermost repository only. */
const OUTER_REPOSITORY_UNSET = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** `prefix` is "" for the repository that the folder is in, or the path of a repository inside the folder. */
export async function listUsersRepository(folder: string, prefix: string): Promise<RepositoryListing> {
  const path = join(folder, decodePath(prefix));
  // A process cannot be started in a folder whose name is not UTF-8.
  if (!existsSync(path)) return { tracked: [], ignored: [], submodules: [] };
  const git = new Git(path, { ...process.env, ...(prefix && OUTER_REPOSITORY_UNSET), LC_ALL: "C" });
  const listFiles = [...WITHOUT_MONITOR, "ls-files", "-z"];
  const lines = await git.runForFields([...listFiles, "--stage"]).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    if (/not a git repository|invalid gitfile/.test(error.message)) return [];
    throw new InputError(
      `Git cannot tell which files of ${path} are committed or ignored, so nothing was uploaded.\n${error.message.replace(/^.*? failed: /, "")}`,
    );
  });
  const entries = lines.map((line) => {
    const [mode, id = ""] = line.split(" ");
    return { mode, id, name: prefix + line.slice(line.indexOf("\t") + 1) };
  });
  // Outside a repository, or in a folder that is itself ignored, git exits with 128.
  const ignored = await git.runForFields(
    [...listFiles, "--others", "--ignored", "--exclude-standard", "--directory"],
    { allowedExitCodes: [128] },
  );
  return {
    tracked: entries
      .filter(({ mode }) => mode !== GIT_MODE.submodule)
      .map(({ name, id }) => ({ name, readStagedContent: () => git.run(["cat-file", "blob", id]) })),
    ignored: ignored.includes("./") ? [] : ignored.map((name) => prefix + name),
    submodules: entries
      .filter(({ mode, name }) => mode === GIT_MODE.submodule && !name.endsWith("/"))
      .map(({ name }) => `${name}/`)
      .filter((name) => existsSync(pathInside(folder, `${name}.git`))),
  };
}
