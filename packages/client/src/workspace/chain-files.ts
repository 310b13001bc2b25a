import { loadLastStartedOfChain, type Transport } from "@tercet/bus";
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
  return step === undefined && checkpoint === undefined ? loadLastStartedOfChain(bus, named) : named;
}
