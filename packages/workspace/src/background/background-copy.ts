import type { Stats } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { decodePath } from "../git/git.ts";
import { nodeProgramCommand } from "../sandbox/node-command.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { withScratchFolders } from "../sandbox/scratch-folders.ts";
import { replaceFolderWithCopy } from "../setup/copy.ts";
import { Checkout } from "../snapshots/checkout.ts";
import type { Repository } from "../snapshots/repository.ts";

// The service reads and writes a step's files from outside the sandbox. A command that ran beside it could swap a folder
// for a link at the right moment, and so lead it to any file of the machine. Background commands therefore get a copy,
// and the step's changes are brought into that copy by a command that is itself in the sandbox.

const FOLDERS = ["root", "home"] as const;
const IS_FOLDER = "folder";

/** For each path, a text that changes whenever the entry does. */
type Listing = Map<string, string>;

const UPDATE_PROGRAM = `
const fs = require("node:fs");
const { source, removed, folders, files } = JSON.parse(fs.readFileSync(0, "utf8"));
const remove = (path) => fs.rmSync(path, { recursive: true, force: true });
removed.forEach(remove);
for (const path of folders) fs.mkdirSync(path, { recursive: true });
for (const path of files) {
  const from = source + "/" + path;
  const isLink = fs.lstatSync(from).isSymbolicLink();
  if (isLink || !fs.lstatSync(path, { throwIfNoEntry: false })?.isFile()) remove(path);
  fs.mkdirSync(require("node:path").dirname(path), { recursive: true });
  if (isLink) fs.symlinkSync(fs.readlinkSync(from), path);
  else try { fs.copyFileSync(from, path); } catch { remove(path); fs.copyFileSync(from, path); }
}
`;

/** The files that an attempt's background commands run on. They follow the step's files, and nothing flows back. */
export class BackgroundCopy {
  readonly folders: { root: string; home: string };
  readonly #checkout: Checkout;
  readonly #listings: Record<(typeof FOLDERS)[number], Listing> = { root: new Map(), home: new Map() };

  private constructor(checkout: Checkout) {
    this.#checkout = checkout;
    this.folders = { root: checkout.root, home: checkout.home };
  }

  static async create(repository: Repository, source: Checkout, tree: string): Promise<BackgroundCopy> {
    const copy = new BackgroundCopy(await Checkout.create(repository, tree));
    try {
      for (const name of FOLDERS) {
        copy.#listings[name] = await readListing(source[name]);
        await replaceFolderWithCopy(source[name], copy.folders[name]);
      }
      return copy;
    } catch (error) {
      await copy.remove();
      throw error;
    }
  }

  /** Brings in what has changed in the source, ignored files too. What the commands wrote elsewhere is left alone. */
  async update(source: Checkout, { sandbox, signal }: { sandbox: Sandbox; signal: AbortSignal }) {
    for (const name of FOLDERS) {
      const listing = await readListing(source[name]);
      const changes = changesBetween(this.#listings[name], listing);
      if (Object.values(changes).every((paths) => paths.length === 0)) continue;
      const { ok, output } = await withScratchFolders(
        (scratch) =>
          sandbox.run(nodeProgramCommand(UPDATE_PROGRAM), {
            ...scratch,
            copy: { root: this.folders[name], home: scratch.home },
            shown: [source[name]],
            input: Readable.from([JSON.stringify({ source: source[name], ...changes })]),
            signal,
          }),
        dirname(this.folders.home),
      );
      if (!ok) throw new Error(/^\w*Error: .*/m.exec(output)?.[0] ?? output);
      this.#listings[name] = listing;
    }
  }

  /** The files of the tree that it was made from, which are now gone or have other content. */
  async listAlteredFiles(): Promise<string[]> {
    return (await this.#checkout.listAlteredFiles()).map(decodePath);
  }

  remove(): Promise<void> {
    return this.#checkout.remove();
  }
}

async function readListing(root: string): Promise<Listing> {
  const listing: Listing = new Map();
  const addEntry = async (path: string) => {
    const stats = await lstat(join(root, path)).catch(() => undefined);
    if (stats?.isFile() || stats?.isSymbolicLink()) listing.set(path, signatureOf(stats));
    if (!stats?.isDirectory()) return;
    listing.set(path, IS_FOLDER);
    await addFolder(path);
  };
  const addFolder = async (folder: string) => {
    const names = await readdir(join(root, folder)).catch(() => []);
    await Promise.all(names.map((name) => addEntry(join(folder, name))));
  };
  await addFolder("");
  return listing;
}

const signatureOf = ({ ino, size, ctimeMs }: Stats) => `${ino} ${size} ${ctimeMs}`;

function changesBetween(before: Listing, after: Listing) {
  const isGone = (path: string) =>
    !after.has(path) || (before.get(path) === IS_FOLDER) !== (after.get(path) === IS_FOLDER);
  const changed = [...after.keys()].filter((path) => before.get(path) !== after.get(path));
  return {
    // A folder goes with all that is in it, and a path below it may by then lead through a file.
    removed: [...before.keys()].filter(
      (path) => isGone(path) && (dirname(path) === "." || !isGone(dirname(path))),
    ),
    folders: changed.filter((path) => after.get(path) === IS_FOLDER),
    files: changed.filter((path) => after.get(path) !== IS_FOLDER),
  };
}
