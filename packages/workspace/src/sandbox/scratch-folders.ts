import { mkdir, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeFolder } from "../snapshots/remove-folder.ts";
import type { CommandFolders } from "./command-folders.ts";

/** Gives an action empty folders, for a command of Tercet's own that needs no workspace. */
export async function withScratchFolders<T>(
  action: (folders: CommandFolders) => Promise<T>,
  parent = tmpdir(),
): Promise<T> {
  const folder = await mkdtemp(join(parent, "tercet-scratch-"));
  try {
    const folders = { root: join(folder, "files"), home: join(folder, "home") };
    for (const path of Object.values(folders)) await mkdir(path);
    return await action(folders);
  } finally {
    await removeFolder(folder);
  }
}
