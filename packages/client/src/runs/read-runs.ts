import { check, InputError, valueOrThrow } from "@tercet/base";
import { listRecentRunIds, loadRun, probeRunExists, readLog, type Transport } from "@tercet/bus";
import { type LogEntry, Name, type RunView } from "@tercet/contracts";
import { type Run, runViewOf } from "@tercet/run";
import { NotFoundError } from "../errors.ts";

const checkRunId = (runId: string) => valueOrThrow(check(Name, runId, ["run_id"]), "The run's id");

/** Throws unless the run has started or its goal is queued. `goalSequence` is the goal's place in the queue, if that is known. */
export async function requireRunExists(bus: Transport, runId: string, goalSequence?: number): Promise<void> {
  if (!(await probeRunExists(bus, checkRunId(runId), goalSequence)))
    throw new NotFoundError(`There is no run ${runId}. To see the runs that there are: tercet list`);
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

/** The most recently active run comes first. */
export async function listRecentRuns(bus: Transport, limit: number): Promise<RunView[]> {
  const runs: RunView[] = [];
  for await (const runId of listRecentRunIds(bus)) {
    if (runs.length >= limit) break;
    const { run } = await loadRun(bus, runId);
    if (run) runs.push(runViewOf(run));
  }
  return runs;
}
