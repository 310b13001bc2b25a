import type { FileChange } from "@tercet/contracts";
import { decodePath, type Git } from "./git.ts";

export interface TreeEntry {
  mode: string;
  id: string;
}

/** One path that differs between two trees. A rename is two differences: a deletion and an addition. */
export interface Difference {
  /**
   * The path, with one character for each byte, because a path need not be UTF-8. `decodePath` makes it
   * readable.
   */
  name: string;
  before: TreeEntry | undefined;
  after: TreeEntry | undefined;
}

export const GIT_MODE = {
  folder: "040000",
  executable: "100755",
  file: "100644",
  link: "120000",
  submodule: "160000",
};

const entryOf = (mode = "", id = "") => (Number(mode) === 0 ? undefined : { mode, id });

/** Reads the differences between two trees, including those of the folders that hold the changed files. */
export async function readTreeDifferences(git: Git, from: string, to: string): Promise<Difference[]> {
  if (from === to) return [];
  const fields = await git.runForFields(["diff-tree", "-z", "-r", "-t", "--no-renames", from, to]);
  return Array.from({ length: fields.length / 2 }, (_, index) => {
    const [modeBefore, modeAfter, idBefore, idAfter] = fields[2 * index]?.slice(1).split(" ") ?? [];
    const name = fields[2 * index + 1] ?? "";
    return { name, before: entryOf(modeBefore, idBefore), after: entryOf(modeAfter, idAfter) };
  });
}

export const isFileDifference = ({ before, after }: Difference) =>
  (before ?? after)?.mode !== GIT_MODE.folder;

export function changeOf({ name, before, after }: Difference): FileChange {
  return { path: decodePath(name), change: !before ? "added" : after ? "modified" : "deleted" };
}

/**
 * The input for `update-index --index-info`. Removals come first, because a file may take a folder's place.
 */
export function indexLines(differences: Difference[]): string[] {
  return differences
    .toSorted((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)))
    .map(({ name, after }) => `${after?.mode ?? 0} ${after?.id ?? "0".repeat(40)}\t${name}`);
}

export const ancestorsOf = (name: string) =>
  name
    .split("/")
    .slice(0, -1)
    .map((_, index, parts) => parts.slice(0, index + 1).join("/"));
