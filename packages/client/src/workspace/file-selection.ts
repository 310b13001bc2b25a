import { InputError, quote } from "@tercet/base";
import type { Transport } from "@tercet/bus";
import type { Attempt, SnapshotId, WorkspaceFiles } from "@tercet/contracts";
import { acceptedFiles, fileChangesOf, type Run } from "@tercet/run";
import { listCheckpointsWithSnapshots } from "./checkpoints.ts";

/** Says which of a run's changes are meant. An empty selection means all the accepted work. */
export interface FileSelection {
  /** Selects what this step's last attempt changed, whether or not the attempt was accepted. */
  step?: string;
  /** With `step`, selects the attempt that has this id in place of the last attempt. */
  attempt?: string;
  /** Selects everything that differs from the upload at this checkpoint. */
  checkpoint?: string;
}

const filesOfSnapshot = (snapshot: SnapshotId | undefined): WorkspaceFiles => ({ snapshot, overlays: [] });

/** Resolves to the files before and after the selected changes. */
export async function readSelectedFiles(
  { step, attempt, checkpoint }: FileSelection,
  bus: Transport,
  run: Run,
): Promise<[WorkspaceFiles, WorkspaceFiles]> {
  if (checkpoint !== undefined) {
    const selectedCheckpoint = (await listCheckpointsWithSnapshots(bus, run)).find(
      ({ id }) => id === checkpoint,
    );
    if (selectedCheckpoint) return [acceptedFiles(run, 0), filesOfSnapshot(selectedCheckpoint.snapshot)];
    const remedy = `To list them: tercet diff ${run.run_id} --checkpoints`;
    throw new InputError(`Run ${run.run_id} has no checkpoint ${quote(checkpoint)}. ${remedy}`);
  }
  if (step === undefined) return [acceptedFiles(run, 0), acceptedFiles(run)];
  const isSelectedAttempt = ({ id }: Attempt) => id === (attempt ?? id);
  const state = [...run.replaced_steps, ...run.steps].findLast(
    (candidate) =>
      candidate.step.id === step && (attempt === undefined || candidate.attempts.some(isSelectedAttempt)),
  );
  const attemptClause = attempt === undefined ? "" : ` with an attempt ${quote(attempt)}`;
  if (!state) throw new InputError(`Run ${run.run_id} has no step ${quote(step)}${attemptClause}.`);
  if (state.item_ids)
    throw new InputError(`Step ${step} is a batch. Name one of its items, such as ${state.item_ids[0]}.`);
  const files = state.attempts.filter(isSelectedAttempt).map(fileChangesOf).findLast(Boolean);
  return [filesOfSnapshot(files?.from), filesOfSnapshot(files?.to)];
}
