import { ignoreBusError, sendJson, subjects } from "@tercet/bus";
import type { ExecuteTask, Report } from "@tercet/contracts";
import { liveEntries } from "@tercet/model";
import { NO_USAGE } from "@tercet/run";
import type { ExecutorContext } from "../context.ts";

/**
 * Returns a function that reports the latest summary's `active_task` to the run, once for each summary. A
 * report that the bus fails to take is dropped, and the work goes on.
 */
export function createProgressReporter(
  { task_id, run_id }: ExecuteTask,
  { bus, journal }: ExecutorContext,
): () => Promise<void> {
  let reportedTurns: number | undefined;
  return async () => {
    const { summary } = liveEntries(journal.entries);
    if (!summary || summary.turns === reportedTurns) return;
    reportedTurns = summary.turns;
    const outcome = {
      type: "progress",
      number: summary.turns,
      active_task: summary.sections.active_task,
    } as const;
    await sendJson(
      bus,
      subjects.reports("executor"),
      { task_id, run_id, outcome, usage: NO_USAGE } satisfies Report,
      { owner: run_id },
    ).catch(ignoreBusError);
  };
}
