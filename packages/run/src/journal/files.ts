import type { FileChange, JournalEntry, SecretPlace, WorkspaceChanges } from "@tercet/contracts";
import { callsIn } from "./calls.ts";

/** The files that an attempt started with, and then those after each call that changed them. */
export function checkpointsIn(entries: readonly JournalEntry[]): (WorkspaceChanges & { tool?: string })[] {
  return [
    ...entries.filter((entry) => entry.type === "files"),
    ...callsIn(entries).flatMap(({ tool, result }) => (result?.files ? [{ ...result.files, tool }] : [])),
  ];
}

export function secretPlacesIn(entries: readonly JournalEntry[]): SecretPlace[] {
  return entries.flatMap((entry) => (entry.type === "secrets_in_files" ? entry.places : []));
}

export function secretNamesIn(entries: readonly JournalEntry[]): string[] {
  return [...new Set(entries.flatMap((entry) => (entry.type === "secrets_in_files" && entry.names) || []))];
}

/**
 * How an attempt's last checkpoint differs from the accepted files. A file that was changed and later put back as it
 * was is still listed, because only git could tell.
 */
export function changesSoFarIn(entries: readonly JournalEntry[]): WorkspaceChanges | undefined {
  const checkpoints = checkpointsIn(entries);
  const [first, last] = [checkpoints[0], checkpoints.at(-1)];
  if (!first || !last) return undefined;
  const changes = new Map<string, FileChange["change"]>();
  for (const { path, change } of checkpoints.flatMap(({ changed }) => changed)) {
    const existed = (changes.get(path) ?? change) !== "added";
    if (change !== "deleted") changes.set(path, existed ? "modified" : "added");
    else if (existed) changes.set(path, change);
    else changes.delete(path);
  }
  return { from: first.from, to: last.to, changed: [...changes].map(([path, change]) => ({ path, change })) };
}
