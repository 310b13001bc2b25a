import { canonicalJson, excerpt } from "@tercet/base";
import {
  type CriterionResult,
  type CritiqueTask,
  type FileChange,
  normalizeWorkspacePath,
  type StepWorkspace,
} from "@tercet/contracts";
import { isWorkspaceTool, type RecordedCall } from "@tercet/run";
import { breaksPins } from "@tercet/workspace";

const PATHS_EXCERPT_LENGTH = 1_000;

const formatPaths = (paths: string[]) => excerpt(paths.join(", "), PATHS_EXCERPT_LENGTH);

/** A claim that names a folder covers every file in the folder. */
const claimCovers = (claim: string, path: string) =>
  `${path}/`.startsWith(`${normalizeWorkspacePath(claim)}/`);

interface FileFacts {
  workspace: StepWorkspace;
  /** The changes that the critic itself found by comparing the snapshots. */
  changed: FileChange[];
  calls: RecordedCall[];
}

/** The checks that apply to the files of every step. Only the checks that fail are returned. */
export function failedFileChecks(
  { result }: CritiqueTask,
  { workspace, changed, calls }: FileFacts,
): CriterionResult[] {
  const paths = changed.map(({ path }) => path);
  const claims = result.claims?.files_changed ?? [];
  // The model may truthfully claim a file that it changed and then changed back.
  const touchedPaths = [
    changed,
    workspace.carried?.changed,
    ...calls.map((call) => call.result?.files?.changed),
  ]
    .flatMap((changes) => changes ?? [])
    .map(({ path }) => path);
  const wroteElsewhere = calls.some(
    (call) => call.result?.ok && call.effect !== "read" && !isWorkspaceTool(call.tool),
  );
  const falseClaims = claims
    .filter((claim) => !touchedPaths.some((path) => claimCovers(claim, path)))
    .filter((claim) => !(wroteElsewhere && normalizeWorkspacePath(claim).startsWith("/")));
  const allClaims = [...claims, ...workspace.claimed_before];
  // A `call` step has no model, and so makes no claims.
  const unclaimedPaths = result.claims
    ? paths.filter((path) => !allClaims.some((claim) => claimCovers(claim, path)))
    : [];
  const pinBreaks = changed.filter(breaksPins(workspace));
  const brokenPins = pinBreaks.flatMap(({ path, change }) => (change === "added" ? [] : [path]));
  const addedInstalls = pinBreaks.flatMap(({ path, change }) => (change === "added" ? [path] : []));

  const failureByRule = {
    "the changes were recorded truly":
      canonicalJson(changed) !== canonicalJson(result.files?.changed ?? []) &&
      `the files that differ are: ${formatPaths(paths)}`,
    "a read-only workspace is unchanged":
      workspace.access === "read" && paths.length > 0 && `changed: ${formatPaths(paths)}`,
    "claimed files were changed":
      falseClaims.length > 0 && `claimed, and not changed: ${formatPaths(falseClaims)}`,
    "changed files were claimed":
      unclaimedPaths.length > 0 && `changed, and not claimed: ${formatPaths(unclaimedPaths)}`,
    "pinned files are unchanged":
      brokenPins.length > 0 && `pinned, and changed or deleted: ${formatPaths(brokenPins)}`,
    "no installed files were added":
      addedInstalls.length > 0 &&
      `these could stand in for the test runner, so they are not kept; put their folder in .gitignore before making them again: ${formatPaths(addedInstalls)}`,
  };
  return Object.entries(failureByRule).flatMap(([name, actual]) =>
    actual ? [{ name, passed: false, actual }] : [],
  );
}
