import { listRecentRunIds, readLog, type Transport } from "@tercet/bus";
import type { RunEvent } from "@tercet/contracts";
import { blueprintNameOf, foldEntry, type Run } from "@tercet/run";

/** `since` and `until` select runs by when they started. `since` is inclusive, and `until` is not. */
export interface RunFilter {
  blueprint?: string;
  since?: Date;
  until?: Date;
}

/** An orchestrator stamps a run's start, and the server stamps the log's messages. Their clocks may differ by this much. */
const CLOCK_SKEW_MS = 300_000;

/** Yields the most recently active run first. The run of a refused goal is left out, because it did no work. */
export async function* readPastRuns(
  bus: Transport,
  filter: RunFilter,
): AsyncIterable<{ run: Run; events: RunEvent[] }> {
  const [sinceMs, untilMs] = [filter.since?.getTime() ?? 0, filter.until?.getTime() ?? Infinity];
  for await (const runId of listRecentRunIds(bus, sinceMs - CLOCK_SKEW_MS)) {
    const log = await readLog(bus, runId);
    const run = log.reduce(foldEntry, undefined);
    if (
      !run ||
      run.refused ||
      (filter.blueprint !== undefined && blueprintNameOf(run.goal) !== filter.blueprint)
    )
      continue;
    const startedMs = Date.parse(run.started_at);
    if (startedMs >= sinceMs && startedMs < untilMs)
      yield { run, events: log.flatMap(({ events }) => events) };
  }
}
