import { followLog, type Transport } from "@tercet/bus";
import { type LogEntry, MAX_STEPS, type RunResult, type RunView } from "@tercet/contracts";
import { foldLog, type Run, runResultOf, runStatusOf } from "@tercet/run";
import { goalConflictError } from "../errors.ts";
import type { RecentSubmissions } from "../goals/recent-submissions.ts";
import { newOutputReader, readWholeView } from "./outputs.ts";
import { requireRunExists } from "./read-runs.ts";

export interface RunUpdate {
  run: RunView;
  /** The entries that are new since the last update. The first update has the whole log so far. */
  entries: LogEntry[];
}

interface FollowOptions {
  signal: AbortSignal | undefined;
  submissions: RecentSubmissions;
}

export interface RunUpdateWithState extends RunUpdate {
  state: Run;
}

export async function* watchRun(
  bus: Transport,
  runId: string,
  options: FollowOptions,
): AsyncIterable<RunUpdate> {
  for await (const { run, entries } of watchRunWithState(bus, runId, options)) yield { run, entries };
}

export async function* watchRunWithState(
  bus: Transport,
  runId: string,
  options: FollowOptions,
): AsyncIterable<RunUpdateWithState> {
  const reader = newOutputReader(bus);
  for await (const { run, entries } of followRun(bus, runId, options))
    yield { run: await readWholeView(run, reader), entries, state: run };
}

export async function waitForRun(bus: Transport, runId: string, options: FollowOptions): Promise<RunView> {
  const settled = await waitUntil((run) => run.ending !== undefined || runStatusOf(run) === "waiting", {
    bus,
    runId,
    ...options,
  });
  return readWholeView(settled, newOutputReader(bus));
}

/** Goes on waiting while the run waits for a person. */
export async function waitForResult(
  bus: Transport,
  runId: string,
  options: FollowOptions,
): Promise<RunResult> {
  const result = runResultOf(await waitUntil((run) => run.ending !== undefined, { bus, runId, ...options }));
  if (!result) throw new Error(`Run ${runId} has not ended.`);
  return newOutputReader(bus).fillIn(result, result.result);
}

async function waitUntil(
  holds: (run: Run) => boolean,
  { bus, runId, ...options }: FollowOptions & { bus: Transport; runId: string },
): Promise<Run> {
  for await (const { run } of followRun(bus, runId, options)) if (holds(run)) return run;
  throw options.signal?.reason ?? new Error(`The connection closed before run ${runId} ended.`);
}

/** Throws if this client submitted a goal with this id, and a different goal got the id first. */
async function* followRun(
  bus: Transport,
  runId: string,
  { signal = new AbortController().signal, submissions }: FollowOptions,
) {
  const submission = submissions.remove(runId);
  await requireRunExists(bus, runId, submission?.sequence);
  let run: Run | undefined;
  for await (const entries of followLog(bus, runId, signal, { pauseMs: () => pauseAfterUpdateOf(run) })) {
    run = foldLog(entries, run);
    if (!run) continue;
    if (submission && submission.hash !== run.goal_hash) throw goalConflictError(runId);
    yield { run, entries };
    if (run.ending) return;
  }
}

/** An update costs as much as its run has steps, so the entries of a run with thousands come together. */
const pauseAfterUpdateOf = (run: Run | undefined) =>
  run && run.steps.length > MAX_STEPS ? run.steps.length / 10 : 0;
