import { readFile, stat } from "node:fs/promises";
import { decodeText } from "@tercet/base";
import { resolveInsideWorkspace } from "../paths/confinement.ts";
import { readStart } from "../toolchains/host-files.ts";

const MAX_FILE_BYTES = 1024 * 1024;

/** Gives `undefined` unless the path leads to a text file of a modest size inside the workspace. */
export async function readProjectText(root: string, path: string): Promise<string | undefined> {
  const file = await resolveInsideWorkspace(root, path).catch(() => undefined);
  const stats = file === undefined ? undefined : await stat(file).catch(() => undefined);
  return file && stats?.isFile() && stats.size <= MAX_FILE_BYTES
    ? decodeText(await readFile(file))
    : undefined;
}

/** A lock file may be of any size, and names its version in its first lines. */
export async function readStartOfProjectFile(root: string, path: string): Promise<string> {
  const file = await resolveInsideWorkspace(root, path).catch(() => undefined);
  return file === undefined ? "" : readStart(file);
}
