import { lstat, mkdir, realpath, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GIT_MODE, indexLines } from "../git/differences.ts";
import { type Git, GitError, joinFields, pathInside } from "../git/git.ts";
import { removeFolder } from "./remove-folder.ts";
import type { Repository } from "./repository.ts";

const EMPTY_BLOB_ID = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

/**
 * A folder whose files can be written to the repository as a git tree. Git's index and settings for the
 * folder are kept outside the folder.
 */
export class Checkout {
  readonly root: string;
  /** The home folder of the commands that run on these files. */
  readonly home: string;
  readonly origin: string | undefined;
  readonly #git: Git;
  readonly #privateFolder: string;
  readonly #outerIgnoreRules: string[];

  private constructor(repository: Repository, privateFolder: string, root: string) {
    this.root = root;
    this.home = join(privateFolder, "home");
    this.origin = repository.upload?.folder;
    this.#outerIgnoreRules = repository.upload?.ignore_rules ?? [];
    this.#privateFolder = privateFolder;
    const env = {
      GIT_WORK_TREE: root,
      GIT_INDEX_FILE: join(privateFolder, "index"),
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "core.excludesFile",
      GIT_CONFIG_VALUE_0: join(privateFolder, "ignored"),
    };
    this.#git = repository.git.with(env, root);
  }

  /** Creates a new folder that holds a tree's files. */
  static async create(repository: Repository, tree: string): Promise<Checkout> {
    const privateFolder = repository.newPath();
    for (const name of ["files", "home"]) await mkdir(join(privateFolder, name), { recursive: true });
    const checkout = new Checkout(repository, privateFolder, await realpath(join(privateFolder, "files")));
    await checkout.writeIgnoreList([]);
    await checkout.#git.run(["read-tree", "--reset", "-u", tree]);
    await checkout.#forgetNestedRepositories();
    return checkout;
  }

  /** Opens a user's own folder, which is only ever read. */
  static async openExisting(repository: Repository, root: string): Promise<Checkout> {
    const privateFolder = repository.newPath();
    await mkdir(privateFolder);
    return new Checkout(repository, privateFolder, root);
  }

  /** Makes git ignore these paths, in addition to those that .gitignore names. */
  writeIgnoreList(names: string[]): Promise<void> {
    const lines = names.map((name) => `/${name.replace(/[\\*?[ ]/g, "\\$&").replace(/[\r\n]/g, "?")}\n`);
    const outerRules = Buffer.from(`${this.#outerIgnoreRules.join("\n")}\n`);
    return writeFile(join(this.#privateFolder, "ignored"), [
      outerRules,
      Buffer.from(lines.join(""), "latin1"),
    ]);
  }

  /**
   * Writes the files as they are now to the repository, and returns the tree's id. Paths that match the git
   * globs in `except` are left out, whatever any .gitignore says.
   */
  async writeTree({
    except = [],
    signal,
  }: {
    except?: string[];
    signal?: AbortSignal;
  } = {}): Promise<string> {
    const add = () =>
      this.#git.run(["add", "--all", ...excludingPathspec(except)], { signal, failOnWarning: true });
    await add().catch(async (error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      await this.#forgetNestedRepositories();
      await this.listNewFiles(except);
      await add();
    });
    return this.#git.runForText(["write-tree"]);
  }

  /**
   * Lists the files that `writeTree` would add, including the files inside a nested repository. `beforeEntering` is
   * given such repositories, and may add to the ignore list.
   */
  async listNewFiles(
    except: string[],
    beforeEntering?: (repositories: string[]) => Promise<void>,
  ): Promise<string[]> {
    for (;;) {
      const names = await this.#git.runForFields([
        "ls-files",
        "-z",
        "--others",
        "--exclude-standard",
        ...excludingPathspec(except),
      ]);
      const nestedRepositories = names.filter((name) => name.endsWith("/"));
      if (nestedRepositories.length === 0) return names;
      await beforeEntering?.(nestedRepositories);
      // Git looks inside a nested repository only once the index has a file there, so a placeholder is added.
      // The next `writeTree` drops the placeholder, because no such file exists.
      await this.track(nestedRepositories.map((name) => `${name}.tercet-placeholder`));
    }
  }

  /** Makes the next `writeTree` store each of these files that then exists, even if it is ignored. */
  async track(names: string[]): Promise<void> {
    if (names.length > 0)
      await this.#updateIndex(names.map((name) => `${GIT_MODE.file} ${EMPTY_BLOB_ID}\t${name}`));
  }

  /**
   * Tracks the files of a tree that have since been deleted. Otherwise a committed file that .gitignore also matches would
   * be lost when one call deletes it and a later call makes it again.
   */
  async trackDeletedFilesOf(tree: string): Promise<void> {
    const deleted = await this.#git.runForFields([
      ...["diff-index", "-z", "--cached", "--name-only", "--no-renames", "--diff-filter=D"],
      tree,
    ]);
    const isVacant = (name: string) =>
      lstat(pathInside(this.root, name)).then(
        () => false,
        (error: NodeJS.ErrnoException) => error.code === "ENOENT",
      );
    const vacancies = await Promise.all(deleted.map(isVacant));
    await this.track(deleted.filter((_, index) => vacancies[index]));
  }

  /** Whether `writeTree` leaves out the file at this path because it is ignored. */
  async isIgnored(path: string): Promise<boolean> {
    const listIgnored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard"];
    return (await this.#git.run(["--literal-pathspecs", ...listIgnored, "--", path])).length > 0;
  }

  /**
   * Lists the paths that are in the folder and not in the tree. A name that ends with a slash stands for a
   * folder and everything in it.
   */
  listUntracked({ onlyIgnored = false } = {}): Promise<string[]> {
    const ignoredFlags = onlyIgnored ? ["--ignored", "--exclude-standard"] : [];
    return this.#git.runForFields(["ls-files", "-z", "--others", "--directory", ...ignoredFlags]);
  }

  /** Lists the tree's files that have been written to or deleted since they were checked out. */
  listTouchedFiles(): Promise<string[]> {
    return this.#git.runForFields(["diff-files", "-z", "--name-only"]);
  }

  /** Lists the tree's files that are gone or have other content. Git only hashes what it reads for this. */
  async listAlteredFiles(): Promise<string[]> {
    await this.#git.run(["update-index", "-q", "--refresh"]);
    return this.listTouchedFiles();
  }

  /** Writes these files as the tree has them, over whatever is in their place. */
  async restoreFiles(tree: string, names: string[]): Promise<void> {
    if (names.length === 0) return;
    await this.#git.run(["read-tree", tree]);
    await this.#git.run(["checkout-index", "--force", "-z", "--stdin"], { input: joinFields(names) });
  }

  remove(): Promise<void> {
    return removeFolder(this.#privateFolder);
  }

  /**
   * Removes nested repositories from the index. Git would store none of their files, and would obey their
   * config, which can name commands to run.
   */
  async #forgetNestedRepositories(): Promise<void> {
    const gitlinks = (await this.#git.runForFields(["ls-files", "-z", "--stage"])).filter((line) =>
      line.startsWith(GIT_MODE.submodule),
    );
    const removals = gitlinks.map((line) => ({
      name: line.slice(line.indexOf("\t") + 1),
      before: undefined,
      after: undefined,
    }));
    if (removals.length > 0) await this.#updateIndex(indexLines(removals));
  }

  async #updateIndex(lines: string[]): Promise<void> {
    await this.#git.run(["update-index", "-z", "--index-info"], { input: joinFields(lines) });
  }
}

// A pattern that starts with plain text makes `git add` fail if the path that it names is ignored. So the
// first character is put in brackets.
const excludingPathspec = (except: string[]) => [
  "--",
  ...except.map((glob) => `:(exclude,glob)${glob.replace(/^[^*]/, "[$&]")}`),
];
