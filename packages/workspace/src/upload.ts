import { lstatSync } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { InputError, MAX_WORKSPACE, type SnapshotId } from "@tercet/contracts";
import picomatch from "picomatch";
import { Checkout } from "./checkout.ts";
import { Git, GitError, inside, readable } from "./git.ts";
import { EMPTY, type Repository } from "./repository.ts";

/** Secrets, and Tercet's own config and data. */
const NEVER_UPLOADED = ["**/.env", "**/.env.*", "**/.env/**", "tercet.yaml", "tercet.yml", ".tercet/**"];
export const neverTravels: (path: string) => boolean = picomatch(NEVER_UPLOADED, { dot: true });

const PATHS_SHOWN = 200;

export async function realFolder(given: string): Promise<string> {
  const found = await stat(given).catch(() => undefined);
  if (found?.isDirectory()) return realpath(given);
  throw new InputError(`The workspace ${given} ${found ? "is not a folder" : "does not exist"}.`);
}

/** Reads the folder, and writes nothing to it. */
export async function upload(
  repository: Repository,
  given: string,
  { isTemporary = false } = {},
): Promise<SnapshotId | undefined> {
  const folder = await realFolder(given);
  const checkout = await Checkout.over(repository, folder);
  await checkout.ignore(await ignoredByOwnRepository(folder));
  const names = await checkout.newFiles(NEVER_UPLOADED);
  refuseIfTooLarge(folder, names);
  const tree = await checkout.capture({ except: NEVER_UPLOADED }).catch((error: unknown) => {
    throw error instanceof GitError
      ? new InputError(`${folder} could not be read whole. ${error.message}`)
      : error;
  });
  const depthOf = (name: string) => name.split("/").length;
  const first_paths = names
    .toSorted((a, b) => depthOf(a) - depthOf(b))
    .slice(0, PATHS_SHOWN)
    .map(readable);
  const { snapshot } = await repository.publish(tree, EMPTY, {
    folder: isTemporary ? undefined : folder,
    files: names.length,
    first_paths,
  });
  return snapshot.id;
}

/** By a .gitignore above the folder, or by the user's own settings. */
async function ignoredByOwnRepository(folder: string): Promise<string[]> {
  const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  // Outside a repository, or in a folder that is itself ignored, git gives up with 128.
  const names = await new Git(folder, process.env).fields(["-c", "core.fsmonitor=", ...listing], {
    allow: [128],
  });
  return names.includes("./") ? [] : names;
}

function refuseIfTooLarge(folder: string, names: string[]): void {
  const refuse = (size: string, limit: string) =>
    new InputError(
      `${folder} has ${size}, over the limit of ${limit}. Name what is not needed in its .gitignore.`,
    );
  if (names.length > MAX_WORKSPACE.files)
    throw refuse(`${names.length} files`, `${MAX_WORKSPACE.files} files`);
  const sizeOf = (name: string) => lstatSync(inside(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  const bytes = names.reduce((sum, name) => sum + sizeOf(name), 0);
  if (bytes > MAX_WORKSPACE.bytes) throw refuse(`${Math.ceil(bytes / 2 ** 20)} MiB`, "1 GiB");
}
