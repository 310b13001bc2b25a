import type { Attempt, PlanTask, StepWorkspace } from "@tercet/contracts";
import {
  acceptedFiles,
  findConflictingPaths,
  type Run,
  type StepState,
  workspaceAccessOf,
} from "@tercet/run";

export function workspaceToPlan(run: Run): PlanTask["workspace"] {
  const access = workspaceAccessOf(run);
  const { snapshot: upload, setup = run.blueprint.workspace.setup } = run.goal.workspace ?? {};
  const changed = run.landed_changes.flatMap((landing) => landing.changed);
  return access && { access, upload, setup, changed, pinned: run.blueprint.workspace.pinned };
}

/** As it was when the step's last attempt started, so that the executor and the critic are given the same. */
export function workspaceFor(run: Run, { step, attempts }: StepState): StepWorkspace | undefined {
  const access = workspaceAccessOf(run);
  if (!access) return undefined;
  const settings = run.blueprint.workspace;
  const command = run.goal.workspace?.setup ?? settings.setup;
  const continued = continuedBy(run, attempts);
  return {
    access,
    accepted: acceptedFiles(run, attempts.at(-1)?.built_on ?? 0),
    carried: continued.at(-1)?.result?.files,
    claimed_before: continued.flatMap(({ result }) => result?.claims?.files_changed ?? []),
    pinned: [...settings.pinned, ...(step.pinned ?? [])],
    setup: command === undefined ? undefined : { command, depends_on: settings.setup_depends_on },
  };
}

/** The earlier attempts whose changes the last one starts with. Changes that clash with accepted work are dropped. */
function continuedBy(run: Run, attempts: Attempt[]): Attempt[] {
  const earlier = attempts.slice(0, -1);
  const isDropped = (attempt: Attempt, index: number) =>
    findConflictingPaths(run, attempt, attempts[index + 1]?.built_on ?? 0).length > 0;
  return earlier.slice(earlier.findLastIndex(isDropped) + 1).filter(({ result }) => result?.files);
}
