import {
  type Attempt,
  type FileChange,
  type MergeCheckTask,
  normalizeWorkspacePath,
  type Pins,
  type PlanTask,
  type ReviewTask,
  type StepWorkspace,
  UNPIN_TOOL,
  UnpinArguments,
} from "@tercet/contracts";
import {
  acceptedFiles,
  commandsForMergedFiles,
  fileChangesOf,
  findConflictingPaths,
  isAcceptedOrSkipped,
  type Run,
  type StepState,
  sourceOfChanges,
  stepsLandedDuring,
  workspaceAccessOf,
} from "@tercet/run";
import { setupOf } from "./setup.ts";

export function workspaceToPlan(run: Run): PlanTask["workspace"] {
  const access = workspaceAccessOf(run);
  const changed = run.landed_changes.flatMap((landing) => landing.changed);
  return access && { access, upload: run.goal.workspace?.snapshot, changed, ...pinsOf(run) };
}

export function workspaceToReview(run: Run): ReviewTask["workspace"] {
  return (
    workspaceAccessOf(run) && {
      upload: run.goal.workspace?.snapshot,
      accepted: acceptedFiles(run),
      pins: pinsOf(run),
      setup: setupOf(run),
    }
  );
}

/** As it was when the step's last attempt started, so that the executor and the critic are given the same. */
export function workspaceFor(run: Run, state: StepState): StepWorkspace | undefined {
  const access = workspaceAccessOf(run);
  if (!access) return undefined;
  const built_on = state.attempts.at(-1)?.built_on ?? 0;
  // A call has no model to see what an earlier attempt did, and would do it a second time.
  const earlier = state.step.call ? [] : lineOfAttempts(run, state).slice(0, -1);
  const continued = continuedAttempts(run, earlier, built_on);
  return {
    access,
    accepted: acceptedFiles(run, built_on),
    carried: continued.map(fileChangesOf).at(-1),
    // An attempt that was cut short claimed nothing, and its changes are not held against the next.
    claimed_before: continued.flatMap(({ result, checkpoint }) =>
      result ? (result.claims?.files_changed ?? []) : (checkpoint?.changed.map(({ path }) => path) ?? []),
    ),
    ...pinsOf(run, state.step.pinned),
    setup: setupOf(run),
  };
}

/** What the critic needs in order to run commands on a step's changes, merged with those that landed meanwhile. */
export function aboutMerge(
  run: Run,
  state: StepState,
): Pick<MergeCheckTask, "checks" | "may_be_obsolete" | "attempts" | "workspace"> {
  const attempt = state.attempts.at(-1);
  const count = attempt?.merge_checks?.at(-1)?.landed_count;
  if (!attempt || count === undefined) throw new Error(`Step ${state.step.id} has no changes to merge`);
  const { from, to } = attempt.result?.files ?? {};
  return {
    ...commandsForMergedFiles(run, state, count),
    attempts: [state, ...stepsLandedDuring(run, attempt, count)]
      .flatMap(({ attempts }) => attempts.slice(-1))
      .map(({ id, run_id = run.run_id }) => ({ run_id, attempt_id: id, is_accepted: true })),
    workspace: {
      accepted: acceptedFiles(run, count),
      landing: { from, to },
      setup: setupOf(run),
      pins: pinsOf(run, state.step.pinned),
    },
  };
}

/** The file changes of an unfinished step, if a step of the next plan could start with them. */
export function findUnacceptedChanges(run: Run, state: StepState): FileChange[] | undefined {
  if (isAcceptedOrSkipped(state) || state.batch) return undefined;
  const changed = continuedAttempts(run, lineOfAttempts(run, state), run.landed_changes.length)
    .map(fileChangesOf)
    .at(-1)?.changed;
  return changed?.length ? changed : undefined;
}

/** A person's approval of `workspace__unpin` lifts the pins of the files that it names, for the rest of the chain. */
function pinsOf({ blueprint: { workspace }, earlier_answers, answers }: Run, stepPins: string[] = []): Pins {
  const unpinned = [...earlier_answers, ...answers]
    .filter(({ call, choice }) => call?.tool === UNPIN_TOOL && choice === "approve")
    .flatMap(
      ({ call, arguments: edited }) => UnpinArguments.safeParse(edited ?? call?.arguments).data?.paths ?? [],
    )
    .map(normalizeWorkspacePath);
  return {
    pinned: [...workspace.pinned, ...stepPins],
    pin_tests: workspace.pin_tests,
    unpinned: unpinned.length > 0 ? [...new Set(unpinned)] : undefined,
  };
}

/** A step's attempts, after those of the replaced step whose changes it keeps. */
function lineOfAttempts(run: Run, state: StepState, replaced = run.replaced_steps): Attempt[] {
  const { revision, attempts } = state;
  // A step of the same plan may have taken the same id. What a retried run inherits all has revision 0.
  const isEarlier = (other: StepState) => other.revision < revision || other.revision === 0;
  const index = replaced.findLastIndex(
    (other) => other.step.id === sourceOfChanges(state) && isEarlier(other),
  );
  const source = replaced[index];
  return source ? [...lineOfAttempts(run, source, replaced.slice(0, index)), ...attempts] : attempts;
}

/**
 * The earlier attempts whose changes the next one starts with, once `landedCount` changes have landed. Changes that
 * clash with accepted work are dropped.
 */
function continuedAttempts(run: Run, earlier: Attempt[], landedCount: number): Attempt[] {
  const withFiles = earlier.filter(fileChangesOf);
  const isDropped = (attempt: Attempt, index: number) =>
    findConflictingPaths(run, attempt, withFiles[index + 1]?.built_on ?? landedCount).length > 0;
  return withFiles.slice(withFiles.findLastIndex(isDropped) + 1);
}
