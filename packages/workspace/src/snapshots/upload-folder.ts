import { lstatSync, realpathSync } from "node:fs";
import { readFile, readlink, realpath, stat } from "node:fs/promises";
import { posix } from "node:path";
import { errorCodeOf, InputError, messageOf } from "@tercet/base";
import { MAX_WORKSPACE, type SnapshotId } from "@tercet/contracts";
import { type Difference, GIT_MODE } from "../git/differences.ts";
import { decodePath, GitError, pathInside } from "../git/git.ts";
import { Checkout } from "./checkout.ts";
import { readOuterIgnoreRules } from "./outer-ignore-rules.ts";
import { isNeverUploaded, isSharedEnvFile, PRIVATE_GLOBS } from "./private-files.ts";
import { EMPTY_SNAPSHOT, type Repository } from "./repository.ts";
import { listUsersRepository, type RepositoryListing, type TrackedFile } from "./users-repository.ts";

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
  const { unignored, tracked } = await listFilesOf(checkout);
  const listed = new Set(unignored);
  const alsoTracked = tracked.filter(
    ({ name }) => !listed.has(name) && !isNeverUploaded(decodePath(name)) && isFileOnDisk(folder, name),
  );
  const names = [...new Set([...unignored, ...alsoTracked.map(({ name }) => name)])];
  refuseIfTooLarge(folder, names);
  const envFiles = alsoTracked.filter(({ name }) => isSharedEnvFile(decodePath(name)));
  await checkout.track(alsoTracked.filter((file) => !envFiles.includes(file)).map(({ name }) => name));
  const treeFromDisk = await checkout.writeTree({ except: PRIVATE_GLOBS }).catch((error: unknown) => {
    throw error instanceof GitError
      ? new InputError(`${folder} could not be read whole. ${error.message}`)
      : error;
  });
  const storedEnvFiles: Difference[] = [];
  for (const file of envFiles) storedEnvFiles.push(await storeSharedEnvFile(repository, folder, file));
  const tree = await repository.writeTreeWithChanges(treeFromDisk, storedEnvFiles);
  const depthOf = (name: string) => name.split("/").length;
  const first_paths = names
    .toSorted((a, b) => depthOf(a) - depthOf(b))
    .slice(0, MAX_FIRST_PATHS)
    .map(decodePath);
  const ignore_rules = isTemporary ? [] : await readOuterIgnoreRules(folder);
  const { snapshot } = await repository.publish(tree, EMPTY_SNAPSHOT, {
    folder: isTemporary ? undefined : folder,
    files: names.length,
    first_paths,
    ...(ignore_rules.length > 0 && { ignore_rules }),
  });
  return snapshot.id;
}

/** Asks the repository that the folder is in, and each one inside the folder, what it tracks and what it ignores. */
async function listFilesOf(checkout: Checkout): Promise<{ unignored: string[]; tracked: TrackedFile[] }> {
  const listings = new Map<string, RepositoryListing>();
  async function addRepositories(prefixes: string[]): Promise<void> {
    const pending = [...prefixes];
    for (const prefix of pending) {
      if (listings.has(prefix)) continue;
      const listing = await listUsersRepository(checkout.root, prefix);
      listings.set(prefix, listing);
      pending.push(...listing.submodules);
    }
    await checkout.writeIgnoreList([...listings.values()].flatMap(({ ignored }) => ignored));
  }
  await addRepositories([""]);
  const unignored = await checkout.listNewFiles(PRIVATE_GLOBS, addRepositories);
  return { unignored, tracked: [...listings.values()].flatMap(({ tracked }) => tracked) };
}

/** A tracked file may have been deleted, be outside a sparse checkout, or have a link in the place of its folder. */
function isFileOnDisk(folder: string, name: string): boolean {
  const parent = pathInside(folder, posix.dirname(name));
  try {
    if (name.includes("/") && !realpathSync.native(parent, "buffer").equals(parent)) return false;
    return !lstatSync(pathInside(folder, name)).isDirectory();
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(errorCodeOf(error) ?? "")) return false;
    throw new InputError(`${folder} could not be read whole. ${messageOf(error)}`);
  }
}

/** The user may have filled a template in with real keys, so a file that differs from git's version is not taken. */
async function storeSharedEnvFile(
  { git }: Repository,
  folder: string,
  { name, readStagedContent }: TrackedFile,
): Promise<Difference> {
  const path = pathInside(folder, name);
  const stats = lstatSync(path);
  const staged = await readStagedContent();
  const onDisk = await (stats.isSymbolicLink() ? readlink(path, "buffer") : readFile(path));
  const withoutCrlf = (bytes: Buffer) => bytes.toString("latin1").replaceAll("\r\n", "\n");
  const input = stats.isSymbolicLink() || withoutCrlf(onDisk) === withoutCrlf(staged) ? onDisk : staged;
  const id = await git.runForText(["hash-object", "-w", "--stdin"], { input });
  const fileMode = stats.mode & 0o100 ? GIT_MODE.executable : GIT_MODE.file;
  return { name, before: undefined, after: { id, mode: stats.isSymbolicLink() ? GIT_MODE.link : fileMode } };
}

function refuseIfTooLarge(folder: string, names: string[]): void {
  const tooLargeError = (size: string, limit: string) =>
    new InputError(
      `${folder} has ${size}, over the limit of ${limit}. Name what is not needed in its .gitignore. If that is committed, use a smaller folder or a sparse checkout.`,
    );
  if (names.length > MAX_WORKSPACE.files)
    throw tooLargeError(`${names.length} files`, `${MAX_WORKSPACE.files} files`);
  const readSize = (name: string) =>
    lstatSync(pathInside(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  const bytes = names.reduce((sum, name) => sum + readSize(name), 0);
  if (bytes > MAX_WORKSPACE.bytes) throw tooLargeError(`${Math.ceil(bytes / 2 ** 20)} MiB`, "1 GiB");
}
