import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { promisify } from "node:util";

/** Removes a folder, even if a command has left folders in it that cannot be written to. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = () => rm(folder, { recursive: true, force: true });
  await remove().catch(() => promisify(execFile)("chmod", ["-R", "u+rwx", folder]).then(remove));
}
