import { indexSubjectOf, sendJson, type Transport, UNFINISHED_ROW_STATE } from "@tercet/bus";
import { type Run, runSummaryOf } from "@tercet/run";

/** Brings the run's row from one state to a later one. Safe to repeat. */
export async function updateRunIndex(
  bus: Transport,
  before: Run | undefined | "unknown",
  run: Run,
): Promise<void> {
  if (before && before !== "unknown" && indexSubjectOf(before) === indexSubjectOf(run)) return;
  if (before !== "unknown" || !(await bus.readNext(indexSubjectOf(run), 0)))
    await sendJson(bus, indexSubjectOf(run), runSummaryOf(run), { owner: run.run_id });
  const outdated = run.ending && before && (await bus.readNext(indexSubjectOf(run, UNFINISHED_ROW_STATE), 0));
  if (outdated) await bus.remove(outdated.subject, outdated.sequence);
}
