import type { FileDiff } from "@tercet/contracts";
import { decodePath } from "../git/git.ts";
import type { Repository } from "./repository.ts";

/** A changed file, with the git objects of its two versions. */
export type ChangedFile = Omit<FileDiff, "hunks"> & { objects: [before: string, after: string] };

const CHANGE_BY_STATUS: Record<string, FileDiff["change"]> = { A: "added", D: "deleted", R: "renamed" };

/** Every file that differs between two trees, with a count of its lines that differ. */
export async function listChangedFiles(
  { git }: Repository,
  from: string,
  to: string,
): Promise<ChangedFile[]> {
  const readFields = (format: string) => git.runForFields(["diff-tree", "-z", "-r", "-M", format, from, to]);
  // The fields are taken from the end of these lists, which costs nothing however many there are.
  const records = (await readFields("--raw")).reverse();
  const counts = (await readFields("--numstat")).reverse();
  const files: ChangedFile[] = [];
  // A renamed file has two names, each in a field of its own. Any other file's counts share a field with its name.
  for (let record = records.pop(); record; record = records.pop()) {
    const [modeBefore, modeAfter, before = "", after = "", status = ""] = record.slice(1).split(" ");
    const change = CHANGE_BY_STATUS[status.charAt(0)] ?? "modified";
    const renamed_from = change === "renamed" ? decodePath(records.pop() ?? "") : null;
    const [added, removed] =
      counts
        .splice(change === "renamed" ? -3 : -1)
        .at(-1)
        ?.split("\t") ?? [];
    const hasBothVersions = change === "modified" || change === "renamed";
    files.push({
      path: decodePath(records.pop() ?? ""),
      change,
      renamed_from,
      mode_change: hasBothVersions && modeBefore !== modeAfter ? `${modeBefore} to ${modeAfter}` : null,
      lines: added === "-" ? null : { added: Number(added), removed: Number(removed) },
      objects: [before, after],
    });
  }
  return files;
}

/** The file's hunks, with no header. So each line begins with `@`, `+`, `-`, `\` or a space. */
export async function readHunksOf(repository: Repository, { objects, lines }: ChangedFile): Promise<string> {
  if (!lines) return "";
  const orEmpty = (object: string) => (/^0+$/.test(object) ? repository.storeText("") : object);
  return repository.readHunksBetweenObjects(await orEmpty(objects[0]), await orEmpty(objects[1]));
}
