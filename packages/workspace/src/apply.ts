import { createHash, randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import * as fs from "node:fs/promises";
import { posix } from "node:path";
import { InputError, listProblems } from "@tercet/contracts";
import { ancestorsOf, type Difference, type Entry, MODE } from "./changes.ts";
import { Checkout } from "./checkout.ts";
import { relativePath } from "./confinement.ts";
import { inside, readable } from "./git.ts";
import { EMPTY, type Repository } from "./repository.ts";

const lookAt = (path: Buffer) => fs.lstat(path).catch(() => undefined);

const isSameEntry = (a: Entry | undefined, b: Entry | undefined) => a?.id === b?.id && a?.mode === b?.mode;

/**
 * Makes these changes in someone's folder, or none if any would overwrite their own work. Each file is replaced
 * whole, and one that is already right is left, so that an apply that was cut short can be run again.
 */
export async function applyToFolder(repository: Repository, folder: string, differences: Difference[]) {
  const deleted = new Set(differences.flatMap(({ name, after }) => (after ? [] : [name])));
  const pending: Difference[] = [];
  const conflicts: string[] = [];
  for (const difference of differences) {
    const { name, before, after } = difference;
    relativePath(readable(name));
    const obstacle = await findObstacle(folder, name);
    const present = obstacle ? undefined : await entryAt(folder, name, deleted);
    if (isSameEntry(present, after) || (!after && present?.mode === MODE.folder)) continue;
    if (isSameEntry(present, before) && (!obstacle || deleted.has(obstacle))) pending.push(difference);
    else conflicts.push(readable(obstacle ?? name));
  }
  if (conflicts.length > 0) {
    const remedy = "Undo those changes, or use --branch and merge.";
    throw new InputError(
      `Nothing was written, because these have changed in ${folder} since the upload:\n${listProblems([...new Set(conflicts)])}\n${remedy}`,
    );
  }

  const written = pending.filter(({ after }) => after);
  const staged = await Checkout.of(repository, await repository.overlay(EMPTY.tree, written));
  for (const { name } of pending.filter(({ after }) => !after)) await remove(folder, name);
  for (const difference of written) await place(staged.root, folder, difference);
  return pending;
}

/** A file or a link where the path needs a folder. Nothing is ever written through a link. */
async function findObstacle(folder: string, name: string): Promise<string | undefined> {
  for (const ancestor of ancestorsOf(name))
    if ((await lookAt(inside(folder, ancestor)))?.isDirectory() === false) return ancestor;
  return undefined;
}

/** A folder whose files are all about to be deleted counts as nothing. */
async function entryAt(folder: string, name: string, deleted: Set<string>): Promise<Entry | undefined> {
  const path = inside(folder, name);
  const found = await lookAt(path);
  if (!found) return undefined;
  if (found.isSymbolicLink()) return { mode: MODE.link, id: idOf(await fs.readlink(path, "buffer")) };
  if (found.isFile())
    return { mode: found.mode & 0o100 ? MODE.executable : MODE.file, id: idOf(await fs.readFile(path)) };
  const children = found.isDirectory() ? await fs.readdir(path, "latin1") : [];
  const stays = async (child: string) =>
    !deleted.has(`${name}/${child}`) && (await entryAt(folder, `${name}/${child}`, deleted));
  const isEmptied = children.length > 0 && !(await Promise.all(children.map(stays))).some(Boolean);
  return isEmptied ? undefined : { mode: MODE.folder, id: "" };
}

const idOf = (data: Buffer) => createHash("sha1").update(`blob ${data.length}\0`).update(data).digest("hex");

async function remove(folder: string, name: string): Promise<void> {
  await fs.unlink(inside(folder, name));
  // Only a folder that is now empty goes.
  for (const ancestor of ancestorsOf(name).reverse())
    await fs.rmdir(inside(folder, ancestor)).catch(() => undefined);
}

async function place(staged: string, folder: string, { name, after }: Difference): Promise<void> {
  // Where letter case does not count, a link that was written a moment ago may stand in the way.
  if (await findObstacle(folder, name))
    throw new InputError(`${readable(name)} would be written through a link.`);
  const [source, target] = [inside(staged, name), inside(folder, name)];
  const temporary = inside(folder, posix.join(posix.dirname(name), `.tercet-${randomUUID()}`));
  await fs.mkdir(inside(folder, posix.dirname(name)), { recursive: true });
  try {
    if (after?.mode === MODE.link) await fs.symlink(await fs.readlink(source, "buffer"), temporary);
    else {
      await fs.copyFile(source, temporary);
      const old = await lookAt(target);
      if (old?.isFile()) await fs.chmod(temporary, permissionsFor(old, after));
    }
    await fs.rename(temporary, target);
  } finally {
    await fs.rm(temporary, { force: true });
  }
}

/** Git knows only whether a file can be run, so the rest of its permissions stay as they were. */
function permissionsFor({ mode }: Stats, after: Entry | undefined): number {
  if (Boolean(mode & 0o100) === (after?.mode === MODE.executable)) return mode;
  return mode & 0o100 ? mode & ~0o111 : mode | ((mode & 0o444) >> 2);
}
