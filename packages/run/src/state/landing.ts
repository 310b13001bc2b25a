import type { Attempt, Blueprint, Goal, WorkspaceAccess, WorkspaceFiles } from "@tercet/contracts";
import { fileChangesOf } from "./queries.ts";
import type { Run } from "./run.ts";

export function workspaceAccessOf({
  goal,
  blueprint,
}: {
  goal: Goal;
  blueprint: Blueprint;
}): WorkspaceAccess | undefined {
  const { access = goal.workspace ? "write" : "none" } = blueprint.workspace;
  return access === "none" ? undefined : access;
}

/**
 * The workspace after the first `count` accepted changes. The last change's snapshot already has every earlier change,
 * apart from those accepted while its attempt ran, which become overlays.
 */
export function acceptedFiles({ goal, landed_changes }: Run, count = landed_changes.length): WorkspaceFiles {
  const last = landed_changes[count - 1];
  if (!last) return { snapshot: goal.workspace?.snapshot, overlays: [] };
  const overlays = landed_changes.slice(last.built_on, count - 1).map(({ from, to }) => ({ from, to }));
  return { snapshot: last.to, overlays };
}

/**
 * The paths that both this attempt and work accepted since it started have changed. A file also conflicts with a
 * folder of the same name.
 */
export function findConflictingPaths(
  { landed_changes }: Run,
  attempt: Attempt,
  count = landed_changes.length,
): string[] {
  const taken = new Set(
    landed_changes
      .slice(attempt.built_on ?? 0, count)
      .flatMap(({ changed }) => changed.map(({ path }) => path)),
  );
  const folders = new Set([...taken].flatMap(foldersOf));
  return (fileChangesOf(attempt)?.changed ?? [])
    .map(({ path }) => path)
    .filter(
      (path) => taken.has(path) || folders.has(path) || foldersOf(path).some((folder) => taken.has(folder)),
    );
}

function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
