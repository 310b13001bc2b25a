import { createHash, randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import * as fs from "node:fs/promises";
import { posix } from "node:path";
import { formatProblems, InputError } from "@tercet/base";
import { ancestorsOf, type Difference, GIT_MODE, type TreeEntry } from "../git/differences.ts";
import { decodePath, pathInside } from "../git/git.ts";
import { safeRelativePath } from "../paths/confinement.ts";
import { Checkout } from "../snapshots/checkout.ts";
import { EMPTY_SNAPSHOT, type Repository } from "../snapshots/repository.ts";

const lstatIfExists = (path: Buffer) => fs.lstat(path).catch(() => undefined);

const isSameEntry = (a: TreeEntry | undefined, b: TreeEntry | undefined) =>
  a?.id === b?.id && a?.mode === b?.mode;

/**
 * Makes these changes in a user's folder. If any change would overwrite the user's own work, nothing is
 * written. Each file is replaced in one step, and a file that is already right is left alone, so an apply
 * that was interrupted can be run again. `alternatives` lead to the same files from other versions, which an
 * earlier apply may have left in the folder.
 */
export async function applyToFolder(
  repository: Repository,
  folder: string,
  wanted: Difference[],
  alternatives: Difference[] = [],
) {
  const byName = new Map(wanted.map((difference) => [difference.name, difference]));
  for (const alternative of alternatives) {
    const { name, before } = alternative;
    safeRelativePath(decodePath(name));
    if (
      !(await scanForObstacle(folder, name)) &&
      isSameEntry(await readEntryAt(folder, name, new Set()), before)
    )
      byName.set(name, alternative);
  }
  const differences = [...byName.values()];
  const deleted = new Set(differences.flatMap(({ name, after }) => (after ? [] : [name])));
  const pendingChanges: Difference[] = [];
  const conflicts: string[] = [];
  for (const difference of differences) {
    const { name, before, after } = difference;
    safeRelativePath(decodePath(name));
    const obstacle = await scanForObstacle(folder, name);
    const currentEntry = obstacle ? undefined : await readEntryAt(folder, name, deleted);
    if (isSameEntry(currentEntry, after) || (!after && currentEntry?.mode === GIT_MODE.folder)) continue;
    if (isSameEntry(currentEntry, before) && (!obstacle || deleted.has(obstacle)))
      pendingChanges.push(difference);
    else conflicts.push(decodePath(obstacle ?? name));
  }
  if (conflicts.length > 0) {
    const advice = "To keep your versions, use --branch and merge.";
    throw new InputError(
      `Nothing was written, because these files in ${folder} differ from the upload:\n${formatProblems([...new Set(conflicts)])}\n${advice}`,
    );
  }

  const filesToWrite = pendingChanges.filter(({ after }) => after);
  const stagingCheckout = await Checkout.create(
    repository,
    await repository.writeTreeWithChanges(EMPTY_SNAPSHOT.tree, filesToWrite),
  );
  for (const { name } of pendingChanges.filter(({ after }) => !after)) await deleteFile(folder, name);
  for (const difference of filesToWrite) await writeFileAtomically(stagingCheckout.root, folder, difference);
  return pendingChanges;
}

/**
 * Returns the first ancestor of a path that is a file or a link instead of a folder. Nothing is ever written
 * through a link.
 */
async function scanForObstacle(folder: string, name: string): Promise<string | undefined> {
  for (const ancestor of ancestorsOf(name))
    if ((await lstatIfExists(pathInside(folder, ancestor)))?.isDirectory() === false) return ancestor;
  return undefined;
}

/** Reads what is at a path now. A folder whose files are all about to be deleted counts as absent. */
async function readEntryAt(
  folder: string,
  name: string,
  deleted: Set<string>,
): Promise<TreeEntry | undefined> {
  const path = pathInside(folder, name);
  const stats = await lstatIfExists(path);
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return { mode: GIT_MODE.link, id: blobIdOf(await fs.readlink(path, "buffer")) };
  if (stats.isFile())
    return {
      mode: stats.mode & 0o100 ? GIT_MODE.executable : GIT_MODE.file,
      id: blobIdOf(await fs.readFile(path)),
    };
  const children = stats.isDirectory() ? await fs.readdir(path, "latin1") : [];
  const readRemainingEntry = async (child: string) =>
    !deleted.has(`${name}/${child}`) && (await readEntryAt(folder, `${name}/${child}`, deleted));
  const isEmptied =
    children.length > 0 && !(await Promise.all(children.map(readRemainingEntry))).some(Boolean);
  return isEmptied ? undefined : { mode: GIT_MODE.folder, id: "" };
}

const blobIdOf = (data: Buffer) =>
  createHash("sha1").update(`blob ${data.length}\0`).update(data).digest("hex");

async function deleteFile(folder: string, name: string): Promise<void> {
  await fs.unlink(pathInside(folder, name));
  // `rmdir` removes a folder only if the folder is now empty.
  for (const ancestor of ancestorsOf(name).reverse())
    await fs.rmdir(pathInside(folder, ancestor)).catch(() => undefined);
}

async function writeFileAtomically(
  stagingFolder: string,
  folder: string,
  { name, after }: Difference,
): Promise<void> {
  // On a file system that ignores letter case, a link that was written a moment ago may now be an ancestor of
  // this path.
  if (await scanForObstacle(folder, name))
    throw new InputError(`${decodePath(name)} would be written through a link.`);
  const [source, target] = [pathInside(stagingFolder, name), pathInside(folder, name)];
  const temporary = pathInside(folder, posix.join(posix.dirname(name), `.tercet-${randomUUID()}`));
  await fs.mkdir(pathInside(folder, posix.dirname(name)), { recursive: true });
  try {
    if (after?.mode === GIT_MODE.link) await fs.symlink(await fs.readlink(source, "buffer"), temporary);
    else {
      await fs.copyFile(source, temporary);
      const old = await lstatIfExists(target);
      if (old?.isFile()) await fs.chmod(temporary, permissionsFor(old, after));
    }
    await fs.rename(temporary, target);
  } finally {
    await fs.rm(temporary, { force: true });
  }
}

/** Git records only whether a file is executable, so the file's other permissions stay as they were. */
function permissionsFor({ mode }: Stats, after: TreeEntry | undefined): number {
  if (Boolean(mode & 0o100) === (after?.mode === GIT_MODE.executable)) return mode;
  return mode & 0o100 ? mode & ~0o111 : mode | ((mode & 0o444) >> 2);
}
