import type { JournalEntry, Usage } from "@tercet/contracts";
import { addUsage, NO_USAGE } from "../budget/usage.ts";

const ABOUT_A_MODEL_CALL = new Set<JournalEntry["type"] | undefined>([
  "call_in_progress",
  "turn",
  "broken_call",
  "cut_off",
  "compaction",
]);

/** The entries with only the last one about each model call. Nothing else is journaled while a call is open. */
export function withoutReplacedProgress(entries: readonly JournalEntry[]): JournalEntry[] {
  return entries.filter(
    ({ type }, index) => type !== "call_in_progress" || !ABOUT_A_MODEL_CALL.has(entries[index + 1]?.type),
  );
}

export function usageIn(entries: readonly JournalEntry[]): Usage {
  return withoutReplacedProgress(entries).reduce((sum, entry) => {
    if (!("duration_ms" in entry)) return sum;
    const overlapMs = ("overlap_ms" in entry && entry.overlap_ms) || 0;
    const timed = addUsage(sum, { working_time_ms: entry.duration_ms - overlapMs });
    return "usage" in entry && entry.usage ? addUsage(timed, entry.usage) : timed;
  }, NO_USAGE);
}

/** What one task wrote, across its deliveries, without what earlier resumptions wrote. */
export function entriesOfTask(entries: readonly JournalEntry[], taskId: string): readonly JournalEntry[] {
  const start = entries.findIndex((entry) => entry.type === "claim" && entry.task_id === taskId);
  return start < 0 ? [] : entries.slice(start);
}
