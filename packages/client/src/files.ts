import type { Transport } from "@tercet/bus";
import { readJournal } from "@tercet/bus";
import {
  type Attempt,
  acceptedFiles,
  accessOf,
  checkpointsIn,
  excerpt,
  type FileChange,
  type Files,
  InputError,
  quote,
  type Run,
  type SnapshotId,
} from "@tercet/contracts";
import {
  applyToBranch,
  applyToFolder,
  changeOf,
  isNeverUploaded,
  type Repository,
  readManifest,
  resolveFolder,
  withRepository,
} from "@tercet/workspace";

const ID_LENGTH = 12;
const SUBJECT_LENGTH = 72;

/** The files after one call that changed them. */
export interface Checkpoint {
  id: string;
  step_id: string;
  attempt: number;
  tool: string;
  changed: FileChange[];
}

/** With neither, all the accepted work. */
export interface Selection {
  /** What the step's last attempt changed, accepted or not. */
  step?: string;
  /** With `step`: this attempt in place of the last, by its id. */
  attempt?: string;
  /** All that differs from the upload at that point. */
  checkpoint?: string;
}

export interface ApplyOptions extends Pick<Selection, "checkpoint"> {
  /** By default, the folder that was uploaded. */
  folder?: string;
  branch?: string;
}

export async function readCheckpoints(
  bus: Transport,
  run: Run,
): Promise<(Checkpoint & { snapshot?: SnapshotId })[]> {
  requireWorkspace(run);
  const attempts = [...run.replaced, ...run.steps]
    .flatMap(({ step, attempts }) => attempts.map((attempt) => ({ step_id: step.id, ...attempt })))
    .sort((a, b) => a.started_at.localeCompare(b.started_at));
  const found = attempts.map(async ({ id: attempt_id, run_id = run.run_id, step_id, number }) =>
    checkpointsIn(await readJournal(bus, { run_id, role: "executor", attempt_id })).flatMap(
      ({ to, tool, changed }) =>
        to && tool
          ? [{ id: to.slice(-64, ID_LENGTH - 64), snapshot: to, step_id, attempt: number, tool, changed }]
          : [],
    ),
  );
  return (await Promise.all(found)).flat();
}

export function diffOf(bus: Transport, run: Run, selection: Selection) {
  return withRepository(bus.blobs, run.run_id, async (repository) => {
    const [from, to] = await treesOf(selection, { bus, run, repository });
    const changed = (await repository.readDifferences(from, to)).map(changeOf);
    const patch: Uint8Array = await repository.readPatch(from.tree, to.tree, { binary: true });
    return { changed, patch };
  });
}

export interface Applied {
  folder: string;
  changed: FileChange[];
  /** Files that are never uploaded, such as .env, are never written either. */
  left_out: string[];
}

export function applyOf(bus: Transport, run: Run, { folder: given, branch, checkpoint }: ApplyOptions) {
  return withRepository(bus.blobs, run.run_id, async (repository): Promise<Applied> => {
    const all = await repository.readDifferences(
      ...(await treesOf({ checkpoint }, { bus, run, repository })),
    );
    const left_out = all
      .map((difference) => changeOf(difference).path)
      .filter((path) => isNeverUploaded(path));
    const differences = all.filter((difference) => !isNeverUploaded(changeOf(difference).path));
    const uploaded = run.goal.workspace?.snapshot;
    const named = given ?? (uploaded && (await readManifest(bus.blobs, uploaded)).upload?.folder);
    if (named === undefined)
      throw new InputError(`Run ${run.run_id} uploaded no folder. Name one with --workspace.`);
    const folder = await resolveFolder(named);
    if (branch === undefined)
      return {
        folder,
        left_out,
        changed: (await applyToFolder(repository, folder, differences)).map(changeOf),
      };
    const message = `${excerpt(run.goal.goal.replace(/\s+/g, " ").trim(), SUBJECT_LENGTH)}\n\nTercet-Run: ${run.run_id}\n`;
    if (differences.length > 0) await applyToBranch(repository, differences, { folder, branch, message });
    return { folder, left_out, changed: differences.map(changeOf) };
  });
}

async function treesOf(
  selection: Selection,
  { bus, run, repository }: { bus: Transport; run: Run; repository: Repository },
) {
  requireWorkspace(run);
  const [from, to] = await filesOf(selection, bus, run);
  return [await repository.fetchTreeOf(from), await repository.fetchTreeOf(to)] as const;
}

const only = (snapshot: SnapshotId | undefined): Files => ({ snapshot, overlays: [] });

async function filesOf(
  { step, attempt, checkpoint }: Selection,
  bus: Transport,
  run: Run,
): Promise<[Files, Files]> {
  if (checkpoint !== undefined) {
    const found = (await readCheckpoints(bus, run)).find(({ id }) => id === checkpoint);
    if (found) return [acceptedFiles(run, 0), only(found.snapshot)];
    const remedy = `To list them: tercet diff ${run.run_id} --checkpoints`;
    throw new InputError(`Run ${run.run_id} has no checkpoint ${quote(checkpoint)}. ${remedy}`);
  }
  if (step === undefined) return [acceptedFiles(run, 0), acceptedFiles(run)];
  const isMeant = ({ id }: Attempt) => id === (attempt ?? id);
  const state = [...run.replaced, ...run.steps].findLast(
    (candidate) => candidate.step.id === step && (attempt === undefined || candidate.attempts.some(isMeant)),
  );
  const which = attempt === undefined ? "" : ` with an attempt ${quote(attempt)}`;
  if (!state) throw new InputError(`Run ${run.run_id} has no step ${quote(step)}${which}.`);
  if (state.item_ids)
    throw new InputError(`Step ${step} is a batch. Name one of its items, such as ${state.item_ids[0]}.`);
  const files = state.attempts.filter(isMeant).findLast(({ result }) => result)?.result?.files;
  return [only(files?.from), only(files?.to)];
}

function requireWorkspace(run: Run): void {
  if (!accessOf(run))
    throw new InputError(`Run ${run.run_id} has no workspace. To give a run one: tercet run --workspace DIR`);
}
