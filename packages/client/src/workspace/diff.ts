import type { Transport } from "@tercet/bus";
import type { FileChange } from "@tercet/contracts";
import type { Run } from "@tercet/run";
import { changeOf, withRepository } from "@tercet/workspace";
import type { FileSelection } from "./file-selection.ts";
import { loadSelectedTrees } from "./selected-trees.ts";

export interface WorkspaceDiff {
  changed: FileChange[];
  /** The same changes, in the form that `git apply` reads. */
  patch: Uint8Array;
}

export function readDiff(bus: Transport, run: Run, selection: FileSelection): Promise<WorkspaceDiff> {
  return withRepository(bus.blobs, run.run_id, async (repository) => {
    const [from, to] = await loadSelectedTrees(selection, { bus, run, repository });
    const changed = (await repository.readDifferences(from, to)).map(changeOf);
    return { changed, patch: await repository.readPatch(from.tree, to.tree, { binary: true }) };
  });
}
