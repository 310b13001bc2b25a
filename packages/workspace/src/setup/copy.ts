import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { removeFolder } from "../snapshots/remove-folder.ts";

/** The target must not exist. Node's own `cp` is several times slower on a node_modules, and refuses a socket. */
export async function copyPath(source: string, target: string): Promise<void> {
  await promisify(execFile)("cp", ["-a", "--", source, target]);
}

/** The old folder is removed first, so that nothing is copied through a link that a command left in it. */
export async function replaceFolderWithCopy(source: string, target: string): Promise<void> {
  await removeFolder(target);
  await copyPath(source, target);
}
