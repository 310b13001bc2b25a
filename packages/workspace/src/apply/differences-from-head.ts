import { ancestorsOf, GIT_MODE } from "../git/differences.ts";
import { decodePath, Git, tryGit } from "../git/git.ts";
import { isNeverUploaded } from "../snapshots/private-files.ts";
import { EMPTY_SNAPSHOT, type Repository } from "../snapshots/repository.ts";
import { hashWithUsersGit, listCommitEntries } from "./plan-commit.ts";

/** Each costs two processes, and every file needs one in a repository that converts line endings. */
const MAX_FILES_HASHED = 200;

/**
 * Lists the files that a folder's HEAD does not have as they were uploaded, outside its submodules. A run's checks ran
 * with the uploaded versions, and a branch from HEAD has the others.
 */
export async function listDifferencesFromHead(
  repository: Repository,
  { folder, uploadedTree }: { folder: string; uploadedTree: string },
): Promise<string[]> {
  const git = new Git(folder, process.env);
  const head = await tryGit(git, "rev-parse", "--verify", "HEAD");
  const committed = await listCommitEntries(git, head ?? EMPTY_SNAPSHOT.tree);
  const isInSubmodule = (name: string) =>
    [name, ...ancestorsOf(name)].some((path) => committed.get(path)?.mode === GIT_MODE.submodule);
  const uploaded = await repository.readDifferences(EMPTY_SNAPSHOT, { tree: uploadedTree });
  const uploadedNames = new Set(uploaded.map(({ name }) => name));
  const names = [...committed.keys()].filter(
    (name) => !uploadedNames.has(name) && !isNeverUploaded(decodePath(name)),
  );
  let hashesLeft = MAX_FILES_HASHED;
  for (const { name, after } of uploaded) {
    const committedId = committed.get(name)?.id;
    if (!after || after.id === committedId) continue;
    if (
      !committedId ||
      (hashesLeft-- > 0 && (await hashWithUsersGit(after, { name, repository, git })) !== committedId)
    )
      names.push(name);
  }
  return names
    .filter((name) => !isInSubmodule(name))
    .map(decodePath)
    .sort();
}
