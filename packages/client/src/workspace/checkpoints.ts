import { InputError } from "@tercet/base";
import { readJournal, type Transport } from "@tercet/bus";
import type { FileChange, SnapshotId } from "@tercet/contracts";
import { checkpointsIn, type Run, workspaceAccessOf } from "@tercet/run";

/** A snapshot's id ends in a hash of this length, and a checkpoint's id is the start of that hash. */
const HASH_LENGTH = 64;
const CHECKPOINT_ID_LENGTH = 12;

/** The state of the files after one tool call that changed them. */
export interface Checkpoint {
  id: string;
  step_id: string;
  attempt: number;
  tool: string;
  changed: FileChange[];
}

export function requireWorkspace(run: Run): void {
  if (!workspaceAccessOf(run))
    throw new InputError(`Run ${run.run_id} has no workspace. To give a run one: tercet run --workspace DIR`);
}

export async function listCheckpoints(bus: Transport, run: Run): Promise<Checkpoint[]> {
  const checkpoints = await listCheckpointsWithSnapshots(bus, run);
  return checkpoints.map(({ snapshot: _snapshot, ...checkpoint }) => checkpoint);
}

export async function listCheckpointsWithSnapshots(
  bus: Transport,
  run: Run,
): Promise<(Checkpoint & { snapshot: SnapshotId })[]> {
  requireWorkspace(run);
  const attempts = [...run.replaced_steps, ...run.steps]
    .flatMap(({ step, attempts }) => attempts.map((attempt) => ({ step_id: step.id, ...attempt })))
    .sort((a, b) => a.started_at.localeCompare(b.started_at));
  const checkpointsByAttempt = attempts.map(
    async ({ id: attempt_id, run_id = run.run_id, step_id, number }) =>
      checkpointsIn(await readJournal(bus, { run_id, role: "executor", attempt_id })).flatMap(
        ({ to, tool, changed }) =>
          to && tool
            ? [{ id: checkpointIdOf(to), snapshot: to, step_id, attempt: number, tool, changed }]
            : [],
      ),
  );
  return (await Promise.all(checkpointsByAttempt)).flat();
}

const checkpointIdOf = (snapshot: SnapshotId) =>
  snapshot.slice(-HASH_LENGTH, CHECKPOINT_ID_LENGTH - HASH_LENGTH);
