import { loadRun, type Transport } from "@tercet/bus";
import type { Run } from "@tercet/run";
import { loadStartedRun } from "../runs/read-runs.ts";
import type { FileSelection } from "./file-selection.ts";

/**
 * The run whose files are meant. The accepted work of a chain is that of its latest run. A step or a checkpoint is
 * looked for in the run that was named.
 */
export async function loadRunWithFiles(
  bus: Transport,
  runId: string,
  { step, checkpoint }: FileSelection,
): Promise<Run> {
  const named = await loadStartedRun(bus, runId);
  if (step !== undefined || checkpoint !== undefined) return named;
  let latest = named;
  while (latest.next_run) {
    const { run } = await loadRun(bus, latest.next_run.run_id);
    if (!run) break;
    latest = run;
  }
  return latest;
}
