import { InputError } from "@tercet/base";
import type { Transport } from "@tercet/bus";
import type { FileChange } from "@tercet/contracts";
import { acceptedFiles, type Run, runViewOf } from "@tercet/run";
import {
  applyToBranch,
  applyToFolder,
  changeOf,
  type Difference,
  isNeverUploaded,
  listDifferencesFromHead,
  type Repository,
  readManifest,
  resolveFolder,
  withRepository,
} from "@tercet/workspace";
import { listCheckpoints } from "./checkpoints.ts";
import { checkMessageOption, commitMessageOf, formatCommitMessage } from "./commit-message.ts";
import type { FileSelection } from "./file-selection.ts";
import { pullRequestBodyOf } from "./pull-request-body.ts";
import { loadSelectedTrees } from "./selected-trees.ts";

export interface ApplyOptions extends Pick<FileSelection, "checkpoint"> {
  /** By default, the folder that was uploaded. */
  folder?: string;
  branch?: string;
  /** The message of the branch's commit. By default, it is made from what the executor wrote. */
  message?: string;
}

export interface AppliedFiles {
  /** The run whose files these are, which may be a later run of the chain than the one that was named. */
  run_id: string;
  folder: string;
  changed: FileChange[];
  /** The changed files that were not written, such as a new .env. If there are any, the change is incomplete. */
  left_out: string[];
  /** The commits of the new branch, in the order in which to push them: those of submodules come first. */
  commits: { repository: string; commit: string }[];
  /** Null unless a branch was made. */
  pull_request: { title: string; body: string } | null;
}

export async function applyRunFiles(bus: Transport, run: Run, options: ApplyOptions): Promise<AppliedFiles> {
  const { branch, checkpoint } = options;
  checkMessageOption(options);
  return withRepository(bus.blobs, run.run_id, async (repository) => {
    const trees = await loadSelectedTrees({ checkpoint }, { bus, run, repository });
    const allDifferences = await repository.readDifferences(...trees);
    const left_out = allDifferences.filter(isLeftOut).map((difference) => changeOf(difference).path);
    const differences = allDifferences.filter((difference) => !isLeftOut(difference));
    const folder = await resolveFolder(options.folder ?? (await readUploadedFolderPath(bus, run)));
    const alternatives = run.inherited_landings
      ? await readDifferencesSinceEarlierRuns(repository, run, trees[1])
      : undefined;
    if (branch === undefined || differences.length + (alternatives?.length ?? 0) === 0) {
      const writtenDifferences = await applyToFolder(repository, folder, differences, alternatives);
      return {
        run_id: run.run_id,
        folder,
        changed: writtenDifferences.map(changeOf),
        left_out,
        commits: [],
        pull_request: null,
      };
    }
    const selectedCheckpoint =
      checkpoint === undefined
        ? undefined
        : (await listCheckpoints(bus, run)).find(({ id }) => id === checkpoint);
    const message = commitMessageOf(run, { given: options.message, checkpoint: selectedCheckpoint });
    const { commits, committed } = await applyToBranch(repository, differences, {
      alternatives,
      folder,
      branch,
      message: formatCommitMessage(message, run.run_id, { isUsers: options.message !== undefined }),
    });
    const view = runViewOf(run);
    // HEAD may differ from the upload by an earlier run of the chain, whose files the branch has as they were checked.
    const uncommitted = (
      await listDifferencesFromHead(repository, { folder, uploadedTree: trees[0].tree })
    ).filter((path) => !alternatives || !view.files_changed.includes(path));
    const body = pullRequestBodyOf(view, { message, checkpoint, left_out, uncommitted });
    return {
      run_id: run.run_id,
      folder,
      changed: committed.map(changeOf),
      left_out,
      commits,
      pull_request: commits.length > 0 ? { title: message.subject, body } : null,
    };
  });
}

/** The user may have applied an earlier run of the chain, and the folder then has that run's versions of the files. */
async function readDifferencesSinceEarlierRuns(
  repository: Repository,
  run: Run,
  final: Parameters<Repository["readDifferences"]>[1],
): Promise<Difference[]> {
  const differences: Difference[] = [];
  for (let count = 1; count <= (run.inherited_landings ?? 0); count++)
    differences.push(
      ...(await repository.readDifferences(await repository.fetchTreeOf(acceptedFiles(run, count)), final)),
    );
  return differences.filter((difference) => !isLeftOut(difference));
}

/** A run never saw the user's own file at a path that is not uploaded, so it may not put one there. */
const isLeftOut = (difference: Difference) => isNeverUploaded(changeOf(difference).path);

async function readUploadedFolderPath(bus: Transport, run: Run): Promise<string> {
  const snapshot = run.goal.workspace?.snapshot;
  const path = snapshot && (await readManifest(bus.blobs, snapshot)).upload?.folder;
  if (path === undefined)
    throw new InputError(`Run ${run.run_id} uploaded no folder. Name one with --workspace.`);
  return path;
}
