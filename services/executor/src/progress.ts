import { ignoreBusError, send, subjects } from "@tercet/bus";
import { type ExecuteTask, NO_USAGE, type Report } from "@tercet/contracts";
import { liveEntries } from "@tercet/model";
import type { ExecutorContext } from "./context.ts";

/** Tells the run what the latest summary says that the attempt is doing. The work does not wait for that to succeed. */
export function progressReporter(
  { task_id, run_id }: ExecuteTask,
  { bus, journal }: ExecutorContext,
): () => Promise<void> {
  let reported: number | undefined;
  return async () => {
    const { summary } = liveEntries(journal.entries);
    if (!summary || summary.turns === reported) return;
    reported = summary.turns;
    const outcome = {
      type: "progress",
      number: summary.turns,
      active_task: summary.sections.active_task,
    } as const;
    await send(
      bus,
      subjects.reports("executor"),
      { task_id, run_id, outcome, usage: NO_USAGE } satisfies Report,
      { owner: run_id },
    ).catch(ignoreBusError);
  };
}
