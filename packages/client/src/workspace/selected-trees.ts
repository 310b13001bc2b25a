import type { Transport } from "@tercet/bus";
import type { Run } from "@tercet/run";
import type { Repository } from "@tercet/workspace";
import { requireWorkspace } from "./checkpoints.ts";
import { type FileSelection, readSelectedFiles } from "./file-selection.ts";

/** Resolves to the git trees before and after the selected changes. */
export async function loadSelectedTrees(
  selection: FileSelection,
  { bus, run, repository }: { bus: Transport; run: Run; repository: Repository },
) {
  requireWorkspace(run);
  const [from, to] = await readSelectedFiles(selection, bus, run);
  return [await repository.fetchTreeOf(from), await repository.fetchTreeOf(to)] as const;
}
