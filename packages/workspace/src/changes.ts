import type { FileChange } from "@tercet/contracts";
import { type Git, readable } from "./git.ts";

export interface Entry {
  mode: string;
  id: string;
}

/** One path that differs between two trees. A rename is two of them. */
export interface Difference {
  /** One character for each byte. */
  name: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

export const MODE = { folder: "040000", executable: "100755", file: "100644", link: "120000" };

const entryOf = (mode = "", id = "") => (Number(mode) === 0 ? undefined : { mode, id });

/** With the folders that hold them. */
export async function allDifferences(git: Git, from: string, to: string): Promise<Difference[]> {
  if (from === to) return [];
  const fields = await git.fields(["diff-tree", "-z", "-r", "-t", "--no-renames", from, to]);
  return Array.from({ length: fields.length / 2 }, (_, index) => {
    const [modeBefore, modeAfter, idBefore, idAfter] = fields[2 * index]?.slice(1).split(" ") ?? [];
    const name = fields[2 * index + 1] ?? "";
    return { name, before: entryOf(modeBefore, idBefore), after: entryOf(modeAfter, idAfter) };
  });
}

export const isOfFile = ({ before, after }: Difference) => (before ?? after)?.mode !== MODE.folder;

export function changeOf({ name, before, after }: Difference): FileChange {
  return { path: readable(name), change: !before ? "added" : after ? "modified" : "deleted" };
}

/** Input for `update-index --index-info`. Removals come first, since a file may take a folder's place. */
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
