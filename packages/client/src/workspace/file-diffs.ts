import { quote } from "@tercet/base";
import type { Transport } from "@tercet/bus";
import type { FileDiff } from "@tercet/contracts";
import type { Run } from "@tercet/run";
import { listChangedFiles, type Repository, readHunksOf, withRepository } from "@tercet/workspace";
import { NotFoundError } from "../errors.ts";
import type { FileSelection } from "./file-selection.ts";
import { loadSelectedTrees } from "./selected-trees.ts";

// The list has the hunks of the first few small changes. So a lock file cannot crowd out a change to the source.
const MAX_FILES_WITH_HUNKS = 30;
const MAX_LISTED_LINES = 300;
const MAX_LISTED_LENGTH = 30_000;

interface Source {
  bus: Transport;
  run: Run;
  selection: FileSelection;
}

function withTrees<T>(
  { bus, run, selection }: Source,
  read: (repository: Repository, from: string, to: string) => Promise<T>,
): Promise<T> {
  return withRepository(bus.blobs, run.run_id, async (repository) => {
    const [from, to] = await loadSelectedTrees(selection, { bus, run, repository });
    return read(repository, from.tree, to.tree);
  });
}

/** Lists every changed file. With `patchBytes`, `patch` has about that much of the beginning of the whole diff. */
export function readFileDiffs(source: Source, { patchBytes }: { patchBytes?: number } = {}) {
  return withTrees(source, async (repository, from, to) => {
    const files: FileDiff[] = [];
    let filesRead = 0;
    for (const file of await listChangedFiles(repository, from, to)) {
      const { objects: _objects, ...listed } = file;
      const count = file.lines ? file.lines.added + file.lines.removed : 0;
      const isWanted = count > 0 && count <= MAX_LISTED_LINES && filesRead++ < MAX_FILES_WITH_HUNKS;
      const hunks = isWanted ? await readHunksOf(repository, file) : count === 0 ? "" : null;
      files.push({ ...listed, hunks: hunks !== null && hunks.length <= MAX_LISTED_LENGTH ? hunks : null });
    }
    const patch =
      patchBytes && (await repository.readPatch(from, to, { binary: true, maxBytes: patchBytes }));
    return { files, patch: patch ? String(patch) : undefined };
  });
}

export function readHunksOfFile(source: Source, path: string): Promise<string> {
  return withTrees(source, async (repository, from, to) => {
    const file = (await listChangedFiles(repository, from, to)).find((changed) => changed.path === path);
    if (!file)
      throw new NotFoundError(`These changes of run ${source.run.run_id} have no file ${quote(path)}.`);
    return readHunksOf(repository, file);
  });
}
