import type { JournalEntry, SecretPlace, WorkspaceChanges } from "@tercet/contracts";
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
