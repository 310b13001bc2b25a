import { indexSubjectOf, readIndexRow, sendJson, type Transport, UNFINISHED_ROW_STATE } from "@tercet/bus";
import { type Run, runSummaryOf } from "@tercet/run";

/** Brings the run's row from one state to a later one. Safe to repeat. */
export async function updateRunIndex(
  bus: Transport,
  before: Run | undefined | "unknown",
  run: Run,
): Promise<void> {
  if (before && before !== "unknown" && before.ending?.status === run.ending?.status) return;
  if (before !== "unknown" || !(await readIndexRow(bus, run)))
    await sendJson(
      bus,
      indexSubjectOf(run),
      { ...runSummaryOf(run), refused: run.refused, scope_denied: run.scope_denied },
      { owner: run.run_id },
    );
  const outdated = run.ending && before && (await readIndexRow(bus, run, UNFINISHED_ROW_STATE));
  if (outdated) await bus.remove(outdated.subject, outdated.sequence);
}
