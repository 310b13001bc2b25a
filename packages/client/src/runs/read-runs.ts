import { check, InputError, valueOrThrow } from "@tercet/base";
import { loadRun, probeRunExists, readLog, type Transport } from "@tercet/bus";
import { type LogEntry, Name } from "@tercet/contracts";
import type { Run } from "@tercet/run";
import { noSuchRunError } from "../errors.ts";
import { type ListOptions, listSummaries } from "./list-runs.ts";
import { readUntakenGoals } from "./untaken-goals.ts";

const checkRunId = (runId: string) => valueOrThrow(check(Name, runId, ["run_id"]), "The run's id");

/** Throws unless the run has started or its goal is queued. `goalSequence` is the goal's place in the queue, if that is known. */
export async function requireRunExists(bus: Transport, runId: string, goalSequence?: number): Promise<void> {
  if (!(await probeRunExists(bus, checkRunId(runId), goalSequence))) throw noSuchRunError(runId);
}

/** Throws if there is no such run, or if its goal is still queued. */
export async function loadStartedRun(bus: Transport, runId: string): Promise<Run> {
  const { run } = await loadRun(bus, checkRunId(runId));
  if (run) return run;
  await requireRunExists(bus, runId);
  // The run may have started since the first read.
  const { run: justStarted } = await loadRun(bus, runId);
  if (justStarted) return justStarted;
  throw new InputError(
    `Run ${runId} is queued, and no orchestrator has taken it yet. Try: tercet watch ${runId}`,
  );
}

export async function readStartedRunLog(bus: Transport, runId: string): Promise<LogEntry[]> {
  await loadStartedRun(bus, runId);
  return readLog(bus, runId);
}

/** Each is read from its log, so this costs more than the summaries do. */
export async function listWholeRuns(bus: Transport, options: ListOptions): Promise<Run[]> {
  const summaries = await listSummaries(bus, options);
  const untaken = summaries.some(({ status }) => status === "queued")
    ? await readUntakenGoals(bus, options)
    : [];
  const runs: Run[] = [];
  for (const { run_id } of summaries) {
    const run = (await loadRun(bus, run_id)).run ?? untaken.find((goal) => goal.run_id === run_id);
    if (run) runs.push(run);
  }
  return runs;
}
