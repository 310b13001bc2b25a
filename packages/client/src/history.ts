import { readLog, recentRunIds, type Transport } from "@tercet/bus";
import { blueprintNameOf, foldEntry, type Run, type RunEvent } from "@tercet/contracts";

/** By when a run started: from `since`, and before `until`. */
export interface RunFilter {
  blueprint?: string;
  since?: Date;
  until?: Date;
}

/** A run's start is by an orchestrator's clock, and the time of its log's messages by the server's. */
const CLOCK_SKEW_MS = 300_000;

/** One at a time, the most recently active first. A goal that was refused is no run to learn from. */
export async function* pastRuns(
  bus: Transport,
  filter: RunFilter,
): AsyncIterable<{ run: Run; events: RunEvent[] }> {
  const [sinceMs, untilMs] = [filter.since?.getTime() ?? 0, filter.until?.getTime() ?? Infinity];
  for await (const runId of recentRunIds(bus, sinceMs - CLOCK_SKEW_MS)) {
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
