import { randomUUID } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { devNull } from "node:os";
import { join } from "node:path";
import { InputError } from "@tercet/base";
import { type BlobStore, getBlob, putBlob } from "@tercet/bus";
import { MAX_WORKSPACE, type SnapshotId, type WorkspaceFiles } from "@tercet/contracts";
import { type Difference, indexLines, isFileDifference, readTreeDifferences } from "../git/differences.ts";
import { Git, joinFields } from "../git/git.ts";
import { type Manifest, readManifest } from "./manifest.ts";

/**
 * One version of a workspace's files: its git tree in this repository, and its id on the bus. Only the empty
 * snapshot has no id.
 */
export interface Snapshot {
  id: SnapshotId | undefined;
  tree: string;
}

export const EMPTY_SNAPSHOT: Snapshot = { id: undefined, tree: "4b825dc642cb6eb9a060e54bf8d69288fbee4904" };

interface PatchOptions {
  binary?: boolean;
  /** Whether each file's header has the whole ids of its git objects. */
  fullIds?: boolean;
  maxBytes?: number;
  /** In git's own syntax. By default, the patch is of every file. */
  pathspecs?: string[];
}

const PIECE_BYTES = 8 * 1024 * 1024;

/**
 * These attributes override a project's own .gitattributes, so that no byte is converted and no diff is
 * hidden.
 */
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

/**
 * A private git repository that holds one run's snapshots. It fetches snapshots from the object store and
 * publishes new snapshots there.
 */
export class Repository {
  readonly folder: string;
  readonly git: Git;
  /** Where the run's files came from. It is known once a snapshot has been fetched or uploaded. */
  upload: Manifest["upload"];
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

  /** The folder must be empty, and the caller must remove it afterwards. */
  static async create(folder: string, blobs: BlobStore, runId: string): Promise<Repository> {
    for (const part of ["objects", "refs", "info"])
      await mkdir(join(folder, "git", part), { recursive: true });
    const files = { HEAD: "ref: refs/heads/none\n", config: CONFIG, "info/attributes": ATTRIBUTES };
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, "git", name), text);
    return new Repository(folder, blobs, runId);
  }

  /** Returns an unused path inside the repository's folder. */
  newPath(): string {
    return join(this.folder, randomUUID());
  }

  async fetch(id: SnapshotId | undefined): Promise<Snapshot> {
    if (id === undefined) return EMPTY_SNAPSHOT;
    const knownTree = this.#trees.get(id);
    if (knownTree) return { id, tree: knownTree };
    // Downloads run one at a time, so that parallel steps do not each download the same uploaded files.
    const download = this.#fetching.then(() => this.#download(id));
    this.#fetching = download.catch(() => undefined);
    await download;
    return this.fetch(id);
  }

  async #download(id: SnapshotId): Promise<void> {
    const missingManifests: [SnapshotId, Manifest][] = [];
    for (let next: SnapshotId | undefined = id; next && !this.#trees.has(next); ) {
      const manifest = await readManifest(this.#blobs, next);
      missingManifests.unshift([next, manifest]);
      next = manifest.parent;
    }
    for (const [name, { tree, pack, upload }] of missingManifests) {
      // Only an upload is kept as a pack, because thousands of small packs would slow every later command.
      const command = upload ? ["index-pack", "--stdin"] : ["unpack-objects", "-q"];
      await this.git.run(command, { input: fetchPieces(this.#blobs, pack) });
      this.#trees.set(name, tree);
      this.upload ??= upload;
    }
  }

  /**
   * Stores a tree on the bus as a snapshot that holds only what its parent lacks. Returns the snapshot and
   * the files that differ from the parent.
   */
  async publish(tree: string, parent: Snapshot, upload?: Manifest["upload"]) {
    if (tree === parent.tree && !upload) return { snapshot: parent, differences: [] };
    const treeDifferences = await readTreeDifferences(this.git, parent.tree, tree);
    const differences = treeDifferences.filter(isFileDifference);
    if (differences.filter(({ before }) => !before).length > MAX_WORKSPACE.files)
      throw new InputError(`The change is over a workspace's limit of ${MAX_WORKSPACE.files} files.`);

    // Given the parent as a base and each object's path, git stores a changed file or folder as a delta.
    const objects = treeDifferences.flatMap(({ name, after }) =>
      after ? [`${after.id} ${name.replaceAll("\n", " ")}`] : [],
    );
    const input = Buffer.from(`${[`-${parent.tree}`, `${tree} `, ...objects].join("\n")}\n`, "latin1");
    const window = `--window=${upload ? 0 : 2}`;
    const pack = await this.#storePack(
      this.git.stream(["pack-objects", "-q", "--stdout", window], { input }),
    );
    const manifest: Manifest = { tree, parent: parent.id, pack, upload };
    const id = await putBlob(this.#blobs, this.#runId, Buffer.from(JSON.stringify(manifest)));
    this.#trees.set(id, tree);
    this.upload ??= upload;
    return { snapshot: { id, tree }, differences };
  }

  async #storePack(pack: AsyncIterable<Buffer>): Promise<string[]> {
    const names: string[] = [];
    const pending: Buffer[] = [];
    let [storedBytes, readBytes] = [0, 0];
    const flush = async () => {
      const piece = Buffer.concat(pending, Math.min(readBytes - storedBytes, PIECE_BYTES));
      const last = pending.at(-1) ?? piece;
      storedBytes += piece.length;
      pending.splice(0, Infinity, last.subarray(last.length - (readBytes - storedBytes)));
      names.push(await putBlob(this.#blobs, this.#runId, piece));
    };
    for await (const chunk of pack) {
      pending.push(chunk);
      readBytes += chunk.length;
      // The extra 1% allows for the pack's own headers.
      if (readBytes > MAX_WORKSPACE.bytes * 1.01)
        throw new InputError("The change is over a workspace's limit of 1 GiB.");
      // The pack is split at fixed offsets, so that the same folder gives the same snapshot id however the
      // output is chunked.
      if (readBytes - storedBytes >= PIECE_BYTES) await flush();
    }
    await flush();
    return names;
  }

  async readDifferences(from: Pick<Snapshot, "tree">, to: Pick<Snapshot, "tree">): Promise<Difference[]> {
    return (await readTreeDifferences(this.git, from.tree, to.tree)).filter(isFileDifference);
  }

  /** Applies the differences to a tree, and returns the id of the new tree. */
  async writeTreeWithChanges(tree: string, differences: Difference[]): Promise<string> {
    if (differences.length === 0) return tree;
    const index = this.newPath();
    const git = this.git.with({ GIT_INDEX_FILE: index });
    await git.run(["read-tree", tree]);
    await git.run(["update-index", "-z", "--index-info"], { input: joinFields(indexLines(differences)) });
    return git.runForText(["write-tree"]).finally(() => rm(index, { force: true }));
  }

  /**
   * Fetches a snapshot and applies its overlays. Returns the resulting tree, and the snapshot as its base.
   */
  async fetchTreeOf({ snapshot, overlays }: WorkspaceFiles): Promise<{ tree: string; base: Snapshot }> {
    const base = await this.fetch(snapshot);
    let { tree } = base;
    for (const { from, to } of overlays)
      tree = await this.writeTreeWithChanges(
        tree,
        await this.readDifferences(await this.fetch(from), await this.fetch(to)),
      );
    return { tree, base };
  }

  /** With `binary`, the patch includes binary files, in a form that `git apply` accepts. */
  readPatch(
    from: string,
    to: string,
    { binary = false, fullIds = false, maxBytes, pathspecs = [] }: PatchOptions = {},
  ): Promise<Buffer> {
    return this.git.run(
      [
        "diff-tree",
        "-p",
        "-M",
        ...(binary ? ["--binary"] : []),
        ...(fullIds ? ["--full-index"] : []),
        from,
        to,
        "--",
        ...pathspecs,
      ],
      { maxBytes },
    );
  }

  /** The hunks of the diff between two texts, with no header. */
  async readHunksBetween(before: string, after: string): Promise<string> {
    return this.readHunksBetweenObjects(await this.storeText(before), await this.storeText(after));
  }

  async readHunksBetweenObjects(before: string, after: string): Promise<string> {
    const diff = String(await this.git.run(["diff", "--text", before, after]));
    return diff.includes("\n@@") ? diff.slice(diff.indexOf("\n@@") + 1) : "";
  }

  /** Resolves to the id of a git object that holds the text. */
  storeText(text: string): Promise<string> {
    return this.git.runForText(["hash-object", "-w", "--stdin"], { input: Buffer.from(text) });
  }

  /** Lists the mode, type and id of each of these paths that exists in the tree. */
  listEntries(tree: string, paths: string[]): Promise<string> {
    return this.git.runForText(["--literal-pathspecs", "ls-tree", tree, "--", ...paths]);
  }
}

async function* fetchPieces(blobs: BlobStore, names: string[]): AsyncIterable<Uint8Array> {
  for (const name of names) yield await getBlob(blobs, name);
}
