import type {
  Attempt,
  FileChange,
  PlanTask,
  ReviewTask,
  StepWorkspace,
  WorkspaceSetup,
} from "@tercet/contracts";
import {
  acceptedFiles,
  findConflictingPaths,
  isAcceptedOrSkipped,
  type Run,
  type StepState,
  workspaceAccessOf,
} from "@tercet/run";

export function workspaceToPlan(run: Run): PlanTask["workspace"] {
  const access = workspaceAccessOf(run);
  const { snapshot: upload, setup = run.blueprint.workspace.setup } = run.goal.workspace ?? {};
  const changed = run.landed_changes.flatMap((landing) => landing.changed);
  return (
    access && { access, upload, setup: setup || undefined, changed, pinned: run.blueprint.workspace.pinned }
  );
}

export function workspaceToReview(run: Run): ReviewTask["workspace"] {
  return (
    workspaceAccessOf(run) && {
      upload: run.goal.workspace?.snapshot,
      accepted: acceptedFiles(run),
      setup: setupOf(run),
    }
  );
}

/** As it was when the step's last attempt started, so that the executor and the critic are given the same. */
export function workspaceFor(run: Run, state: StepState): StepWorkspace | undefined {
  const access = workspaceAccessOf(run);
  if (!access) return undefined;
  const built_on = state.attempts.at(-1)?.built_on ?? 0;
  const continued = continuedAttempts(run, lineOfAttempts(run, state).slice(0, -1), built_on);
  return {
    access,
    accepted: acceptedFiles(run, built_on),
    carried: continued.at(-1)?.result?.files,
    claimed_before: continued.flatMap(({ result }) => result?.claims?.files_changed ?? []),
    pinned: [...run.blueprint.workspace.pinned, ...(state.step.pinned ?? [])],
    setup: setupOf(run),
  };
}

/** The file changes of an unfinished step, if a step of the next plan could start with them. */
export function findUnacceptedChanges(run: Run, state: StepState): FileChange[] | undefined {
  if (isAcceptedOrSkipped(state) || state.batch) return undefined;
  const changed = continuedAttempts(run, lineOfAttempts(run, state), run.landed_changes.length).at(-1)?.result
    ?.files?.changed;
  return changed?.length ? changed : undefined;
}

function setupOf({ goal, blueprint: { workspace } }: Run): WorkspaceSetup | undefined {
  const command = goal.workspace?.setup ?? workspace.setup;
  return !command ? undefined : { command, depends_on: workspace.setup_depends_on };
}

/** A step's attempts, after those of the replaced step whose changes it keeps. */
function lineOfAttempts(
  run: Run,
  { step, revision, attempts }: StepState,
  replaced = run.replaced_steps,
): Attempt[] {
  // A step of the same plan may have taken the same id. What a retried run inherits all has revision 0.
  const isEarlier = (other: StepState) => other.revision < revision || other.revision === 0;
  const index = replaced.findLastIndex(
    (other) => other.step.id === step.keeps_changes_of && isEarlier(other),
  );
  const source = replaced[index];
  return source ? [...lineOfAttempts(run, source, replaced.slice(0, index)), ...attempts] : attempts;
}

/**
 * The earlier attempts whose changes the next one starts with, once `landedCount` changes have landed. Changes that
 * clash with accepted work are dropped.
 */
function continuedAttempts(run: Run, earlier: Attempt[], landedCount: number): Attempt[] {
  const withFiles = earlier.filter(({ result }) => result?.files);
  const isDropped = (attempt: Attempt, index: number) =>
    findConflictingPaths(run, attempt, withFiles[index + 1]?.built_on ?? landedCount).length > 0;
  return withFiles.slice(withFiles.findLastIndex(isDropped) + 1);
}
