import { excerpt, InputError } from "@tercet/base";
import type { Transport } from "@tercet/bus";
import type { FileChange } from "@tercet/contracts";
import type { Run } from "@tercet/run";
import {
  applyToBranch,
  applyToFolder,
  changeOf,
  isNeverUploaded,
  readManifest,
  resolveFolder,
  withRepository,
} from "@tercet/workspace";
import type { FileSelection } from "./file-selection.ts";
import { loadSelectedTrees } from "./selected-trees.ts";

const MAX_COMMIT_SUBJECT_LENGTH = 72;

export interface ApplyOptions extends Pick<FileSelection, "checkpoint"> {
  /** By default, the folder that was uploaded. */
  folder?: string;
  branch?: string;
}

export interface AppliedFiles {
  folder: string;
  changed: FileChange[];
  /** The changed files that were not written. A file that is never uploaded, such as .env, is never written either. */
  left_out: string[];
}

export function applyRunFiles(bus: Transport, run: Run, options: ApplyOptions): Promise<AppliedFiles> {
  const { branch, checkpoint } = options;
  return withRepository(bus.blobs, run.run_id, async (repository) => {
    const trees = await loadSelectedTrees({ checkpoint }, { bus, run, repository });
    const allDifferences = await repository.readDifferences(...trees);
    const left_out = allDifferences
      .map((difference) => changeOf(difference).path)
      .filter((path) => isNeverUploaded(path));
    const differences = allDifferences.filter((difference) => !isNeverUploaded(changeOf(difference).path));
    const folder = await resolveFolder(options.folder ?? (await readUploadedFolderPath(bus, run)));
    if (branch === undefined) {
      const writtenDifferences = await applyToFolder(repository, folder, differences);
      return { folder, left_out, changed: writtenDifferences.map(changeOf) };
    }
    if (differences.length > 0)
      await applyToBranch(repository, differences, { folder, branch, message: commitMessageOf(run) });
    return { folder, left_out, changed: differences.map(changeOf) };
  });
}

async function readUploadedFolderPath(bus: Transport, run: Run): Promise<string> {
  const snapshot = run.goal.workspace?.snapshot;
  const path = snapshot && (await readManifest(bus.blobs, snapshot)).upload?.folder;
  if (path === undefined)
    throw new InputError(`Run ${run.run_id} uploaded no folder. Name one with --workspace.`);
  return path;
}

function commitMessageOf({ run_id, goal }: Run): string {
  const subject = excerpt(goal.goal.replace(/\s+/g, " ").trim(), MAX_COMMIT_SUBJECT_LENGTH);
  return `${subject}\n\nTercet-Run: ${run_id}\n`;
}
