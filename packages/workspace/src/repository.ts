import { randomUUID } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { devNull } from "node:os";
import { join } from "node:path";
import type { BlobStore } from "@tercet/bus";
import { getBlob, putBlob } from "@tercet/bus";
import { type Files, InputError, MAX_WORKSPACE, type SnapshotId } from "@tercet/contracts";
import { allDifferences, type Difference, indexLines, isOfFile } from "./changes.ts";
import { Git, joined } from "./git.ts";
import { type Manifest, readManifest } from "./manifest.ts";

/** A state of the files: its git tree here, and its name on the bus. Only the empty one has no name. */
export interface Snapshot {
  id: SnapshotId | undefined;
  tree: string;
}

export const EMPTY: Snapshot = { id: undefined, tree: "4b825dc642cb6eb9a060e54bf8d69288fbee4904" };

const PIECE_BYTES = 8 * 1024 * 1024;

/** These outrank a project's own .gitattributes, so that no byte is converted and no diff is hidden. */
const ATTRIBUTES = "* -text -eol -filter -ident -working-tree-encoding !diff\n";

const CONFIG = `[core]
repositoryformatversion = 0
bare = true
quotePath = false
fsync = none
looseCompression = 1
excludesFile = ${devNull}
attributesFile = ${devNull}
[pack]
threads = 1
compression = 1
`;

/** A private git repository that holds one run's snapshots, and trades them with the object store. */
export class Repository {
  readonly folder: string;
  readonly git: Git;
  readonly #blobs: BlobStore;
  readonly #runId: string;
  readonly #trees = new Map<SnapshotId, string>();
  #fetching: Promise<unknown> = Promise.resolve();

  private constructor(folder: string, blobs: BlobStore, runId: string) {
    this.folder = folder;
    this.#blobs = blobs;
    this.#runId = runId;
    this.git = new Git(folder, {
      PATH: process.env.PATH,
      LC_ALL: "C",
      GIT_DIR: join(folder, "git"),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ATTR_NOSYSTEM: "1",
    });
  }

  /** The folder must be empty, and is the caller's to remove. */
  static async create(folder: string, blobs: BlobStore, runId: string): Promise<Repository> {
    for (const part of ["objects", "refs", "info"])
      await mkdir(join(folder, "git", part), { recursive: true });
    const files = { HEAD: "ref: refs/heads/none\n", config: CONFIG, "info/attributes": ATTRIBUTES };
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, "git", name), text);
    return new Repository(folder, blobs, runId);
  }

  /** A path that nothing has yet. */
  newPath(): string {
    return join(this.folder, randomUUID());
  }

  async fetch(id: SnapshotId | undefined): Promise<Snapshot> {
    if (id === undefined) return EMPTY;
    const known = this.#trees.get(id);
    if (known) return { id, tree: known };
    // One at a time, so that parallel steps do not each download the upload.
    const fetched = this.#fetching.then(() => this.#download(id));
    this.#fetching = fetched.catch(() => undefined);
    await fetched;
    return this.fetch(id);
  }

  async #download(id: SnapshotId): Promise<void> {
    const missing: [SnapshotId, Manifest][] = [];
    for (let next: SnapshotId | undefined = id; next && !this.#trees.has(next); ) {
      const manifest = await readManifest(this.#blobs, next);
      missing.unshift([next, manifest]);
      next = manifest.parent;
    }
    for (const [name, { tree, pack, upload }] of missing) {
      // Thousands of small packs would slow every later command.
      const command = upload ? ["index-pack", "--stdin"] : ["unpack-objects", "-q"];
      await this.git.bytes(command, { input: piecesOf(this.#blobs, pack) });
      this.#trees.set(name, tree);
    }
  }

  /** Stores what a tree has that its parent lacks, and gives the files that differ. */
  async publish(tree: string, parent: Snapshot, upload?: Manifest["upload"]) {
    if (tree === parent.tree && !upload) return { snapshot: parent, differences: [] };
    const all = await allDifferences(this.git, parent.tree, tree);
    const differences = all.filter(isOfFile);
    if (differences.filter(({ before }) => !before).length > MAX_WORKSPACE.files)
      throw new InputError(`The change is over a workspace's limit of ${MAX_WORKSPACE.files} files.`);

    // With the parent as a base, and each object's name, git stores a changed file or folder as a delta.
    const objects = all.flatMap(({ name, after }) =>
      after ? [`${after.id} ${name.replaceAll("\n", " ")}`] : [],
    );
    const input = Buffer.from(`${[`-${parent.tree}`, `${tree} `, ...objects].join("\n")}\n`, "latin1");
    const window = `--window=${upload ? 0 : 2}`;
    const pack = await this.#store(this.git.stream(["pack-objects", "-q", "--stdout", window], { input }));
    const manifest: Manifest = { tree, parent: parent.id, pack, upload };
    const id = await putBlob(this.#blobs, this.#runId, Buffer.from(JSON.stringify(manifest)));
    this.#trees.set(id, tree);
    return { snapshot: { id, tree }, differences };
  }

  async #store(pack: AsyncIterable<Buffer>): Promise<string[]> {
    const names: string[] = [];
    const pending: Buffer[] = [];
    let [stored, read] = [0, 0];
    const flush = async () => {
      const piece = Buffer.concat(pending, Math.min(read - stored, PIECE_BYTES));
      const last = pending.at(-1) ?? piece;
      stored += piece.length;
      pending.splice(0, Infinity, last.subarray(last.length - (read - stored)));
      names.push(await putBlob(this.#blobs, this.#runId, piece));
    };
    for await (const chunk of pack) {
      pending.push(chunk);
      read += chunk.length;
      // The slack is for a pack's own headers.
      if (read > MAX_WORKSPACE.bytes * 1.01)
        throw new InputError("The change is over a workspace's limit of 1 GiB.");
      // Cut at fixed places, so that the same folder is the same snapshot however its pack arrives.
      if (read - stored >= PIECE_BYTES) await flush();
    }
    await flush();
    return names;
  }

  async differences(from: Pick<Snapshot, "tree">, to: Pick<Snapshot, "tree">): Promise<Difference[]> {
    return (await allDifferences(this.git, from.tree, to.tree)).filter(isOfFile);
  }

  /** The tree in which each of these paths is as its difference leaves it. */
  async overlay(tree: string, differences: Difference[]): Promise<string> {
    if (differences.length === 0) return tree;
    const index = this.newPath();
    const git = this.git.with({ GIT_INDEX_FILE: index });
    await git.bytes(["read-tree", tree]);
    await git.bytes(["update-index", "-z", "--index-info"], { input: joined(indexLines(differences)) });
    return git.text(["write-tree"]).finally(() => rm(index, { force: true }));
  }

  /** The tree that these files are, and the snapshot that it is nearest to. */
  async compose({ snapshot, overlays }: Files): Promise<{ tree: string; base: Snapshot }> {
    const base = await this.fetch(snapshot);
    let { tree } = base;
    for (const { from, to } of overlays)
      tree = await this.overlay(tree, await this.differences(await this.fetch(from), await this.fetch(to)));
    return { tree, base };
  }

  /** With `binary`, a patch that `git apply` takes. */
  patch(from: string, to: string, { binary = false, maxBytes = Infinity } = {}): Promise<Buffer> {
    return this.git.bytes(["diff-tree", "-p", "-M", ...(binary ? ["--binary"] : []), from, to], { maxBytes });
  }

  /** One file's patch, even if git takes the file for binary. */
  patchAsText(
    from: string,
    to: string,
    { path, maxBytes }: { path: string; maxBytes: number },
  ): Promise<Buffer> {
    return this.git.bytes(["--literal-pathspecs", "diff-tree", "-p", "--text", from, to, "--", path], {
      maxBytes,
    });
  }

  /** The mode, type and id of each of these paths that the tree has. */
  entries(tree: string, paths: string[]): Promise<string> {
    return this.git.text(["--literal-pathspecs", "ls-tree", tree, "--", ...paths]);
  }
}

async function* piecesOf(blobs: BlobStore, names: string[]): AsyncIterable<Uint8Array> {
  for (const name of names) yield await getBlob(blobs, name);
}
