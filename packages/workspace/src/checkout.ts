import { execFile } from "node:child_process";
import { mkdir, realpath, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { indexLines, MODE } from "./changes.ts";
import { type Git, GitError, joined } from "./git.ts";
import type { Repository } from "./repository.ts";

const GITLINK = "160000";
const EMPTY_FILE = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

/** A folder whose files can be captured as a tree. All that git keeps about it stays outside it. */
export class Checkout {
  readonly root: string;
  readonly #git: Git;
  readonly #home: string;

  private constructor(repository: Repository, home: string, root: string) {
    this.root = root;
    this.#home = home;
    const env = {
      GIT_WORK_TREE: root,
      GIT_INDEX_FILE: join(home, "index"),
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "core.excludesFile",
      GIT_CONFIG_VALUE_0: join(home, "ignored"),
    };
    this.#git = repository.git.with(env, root);
  }

  /** A new folder with a tree's files. */
  static async of(repository: Repository, tree: string): Promise<Checkout> {
    const home = repository.newPath();
    await mkdir(join(home, "files"), { recursive: true });
    const checkout = new Checkout(repository, home, await realpath(join(home, "files")));
    await checkout.#git.bytes(["read-tree", "--reset", "-u", tree]);
    await checkout.#forgetNestedRepositories();
    return checkout;
  }

  /** A folder that is someone else's, and is only read. */
  static async over(repository: Repository, root: string): Promise<Checkout> {
    const home = repository.newPath();
    await mkdir(home);
    return new Checkout(repository, home, root);
  }

  /** Leaves these out too, besides what .gitignore names. */
  ignore(names: string[]): Promise<void> {
    const lines = names.map((name) => `/${name.replace(/[\\*?[ ]/g, "\\$&").replace(/[\r\n]/g, "?")}\n`);
    return writeFile(join(this.#home, "ignored"), lines.join(""), "latin1");
  }

  /** The files as they are now. `except` is in git's own globs, and no .gitignore can undo it. */
  async capture({ except = [], signal }: { except?: string[]; signal?: AbortSignal } = {}): Promise<string> {
    const add = () => this.#git.bytes(["add", "--all", ...pathspec(except)], { signal, strict: true });
    await add().catch(async (error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      await this.#forgetNestedRepositories();
      await this.newFiles(except);
      await add();
    });
    return this.#git.text(["write-tree"]);
  }

  /** What a capture would add, even from inside another repository. */
  async newFiles(except: string[]): Promise<string[]> {
    for (;;) {
      const names = await this.#git.fields([
        "ls-files",
        "-z",
        "--others",
        "--exclude-standard",
        ...pathspec(except),
      ]);
      const nested = names.filter((name) => name.endsWith("/"));
      if (nested.length === 0) return names;
      // Git goes into a nested repository once the index has a file in it. The next capture finds this one gone.
      await this.#updateIndex(nested.map((name) => `${MODE.file} ${EMPTY_FILE}\t${name}.tercet-placeholder`));
    }
  }

  /** What is here and not in the tree. A folder, which ends with a slash, stands for all that is in it. */
  untracked({ onlyIgnored = false } = {}): Promise<string[]> {
    const only = onlyIgnored ? ["--ignored", "--exclude-standard"] : [];
    return this.#git.fields(["ls-files", "-z", "--others", "--directory", ...only]);
  }

  remove(): Promise<void> {
    return removeFolder(this.#home);
  }

  /** Git would carry none of their files, and would obey their config, which can name commands to run. */
  async #forgetNestedRepositories(): Promise<void> {
    const links = (await this.#git.fields(["ls-files", "-z", "--stage"])).filter((line) =>
      line.startsWith(GITLINK),
    );
    const gone = links.map((line) => ({
      name: line.slice(line.indexOf("\t") + 1),
      before: undefined,
      after: undefined,
    }));
    if (gone.length > 0) await this.#updateIndex(indexLines(gone));
  }

  async #updateIndex(lines: string[]): Promise<void> {
    await this.#git.bytes(["update-index", "-z", "--index-info"], { input: joined(lines) });
  }
}

// A pattern that starts with plain text makes `git add` fail if what it names is ignored, so none does.
const pathspec = (except: string[]) => [
  "--",
  ...except.map((glob) => `:(exclude,glob)${glob.replace(/^[^*]/, "[$&]")}`),
];

/** A command may have left folders that cannot be written to. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = () => rm(folder, { recursive: true, force: true });
  await remove().catch(() => promisify(execFile)("chmod", ["-R", "u+rwx", folder]).then(remove));
}
