import { lstatSync } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { InputError } from "@tercet/base";
import { MAX_WORKSPACE, type SnapshotId } from "@tercet/contracts";
import picomatch from "picomatch";
import { decodePath, Git, GitError, pathInside } from "../git/git.ts";
import { Checkout } from "./checkout.ts";
import { EMPTY_SNAPSHOT, type Repository } from "./repository.ts";

/** These paths hold secrets, or Tercet's own config and data. */
const NEVER_UPLOADED = ["**/.env", "**/.env.*", "**/.env/**", "tercet.yaml", "tercet.yml", ".tercet/**"];
export const isNeverUploaded: (path: string) => boolean = picomatch(NEVER_UPLOADED, { dot: true });

const MAX_FIRST_PATHS = 200;

export async function resolveFolder(given: string): Promise<string> {
  const stats = await stat(given).catch(() => undefined);
  if (stats?.isDirectory()) return realpath(given);
  throw new InputError(`The workspace ${given} ${stats ? "is not a folder" : "does not exist"}.`);
}

/** Uploads a folder as a snapshot. The folder is only read. */
export async function uploadFolder(
  repository: Repository,
  given: string,
  { isTemporary = false } = {},
): Promise<SnapshotId | undefined> {
  const folder = await resolveFolder(given);
  const checkout = await Checkout.openExisting(repository, folder);
  await checkout.writeIgnoreList(await listIgnoredByOwnRepository(folder));
  const names = await checkout.listNewFiles(NEVER_UPLOADED);
  refuseIfTooLarge(folder, names);
  const tree = await checkout.writeTree({ except: NEVER_UPLOADED }).catch((error: unknown) => {
    throw error instanceof GitError
      ? new InputError(`${folder} could not be read whole. ${error.message}`)
      : error;
  });
  const depthOf = (name: string) => name.split("/").length;
  const first_paths = names
    .toSorted((a, b) => depthOf(a) - depthOf(b))
    .slice(0, MAX_FIRST_PATHS)
    .map(decodePath);
  const { snapshot } = await repository.publish(tree, EMPTY_SNAPSHOT, {
    folder: isTemporary ? undefined : folder,
    files: names.length,
    first_paths,
  });
  return snapshot.id;
}

/**
 * Lists what the user's own repository ignores, through a .gitignore above the folder or through the user's
 * git settings.
 */
async function listIgnoredByOwnRepository(folder: string): Promise<string[]> {
  const listArguments = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  // Outside a repository, or in a folder that is itself ignored, git exits with 128.
  const names = await new Git(folder, process.env).runForFields(["-c", "core.fsmonitor=", ...listArguments], {
    allowedExitCodes: [128],
  });
  return names.includes("./") ? [] : names;
}

function refuseIfTooLarge(folder: string, names: string[]): void {
  const tooLargeError = (size: string, limit: string) =>
    new InputError(
      `${folder} has ${size}, over the limit of ${limit}. Name what is not needed in its .gitignore.`,
    );
  if (names.length > MAX_WORKSPACE.files)
    throw tooLargeError(`${names.length} files`, `${MAX_WORKSPACE.files} files`);
  const readSize = (name: string) =>
    lstatSync(pathInside(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  const bytes = names.reduce((sum, name) => sum + readSize(name), 0);
  if (bytes > MAX_WORKSPACE.bytes) throw tooLargeError(`${Math.ceil(bytes / 2 ** 20)} MiB`, "1 GiB");
}
