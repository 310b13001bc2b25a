import { ignoreUnreadable, lastToken, openMessage, readLog, searchIndex, type Transport } from "@tercet/bus";
import { IndexRow, type RunEvent } from "@tercet/contracts";
import { foldLog, ownershipOf, type Run } from "@tercet/run";
import {
  type CallersSelection,
  indexKeysOf,
  isSelected,
  type RunSelection,
  requireValidSelection,
} from "../runs/run-selection.ts";

/** `since` and `until` select runs by when they started. `since` is inclusive, and `until` is not. */
export interface RunFilter extends RunSelection {
  since?: Date;
  until?: Date;
}

/** An orchestrator stamps a run's start, and the server stamps its row. Their clocks may differ by this much. */
const CLOCK_SKEW_MS = 300_000;

/** Yields the runs that started or ended last first. The run of a refused goal is left out, because it did no work. */
export async function* readPastRuns(
  bus: Transport,
  filter: RunFilter & CallersSelection,
): AsyncIterable<{ run: Run; events: RunEvent[] }> {
  const [sinceMs, untilMs] = [filter.since?.getTime() ?? 0, filter.until?.getTime() ?? Infinity];
  requireValidSelection(filter);
  const seen = new Set<string>();
  for await (const message of searchIndex(bus, indexKeysOf(filter))) {
    if (message.stored_at_ms < sinceMs - CLOCK_SKEW_MS) return;
    const runId = lastToken(message.subject);
    const row = await openMessage(bus, message, IndexRow).catch(ignoreUnreadable);
    if (seen.has(runId) || (row && !isSelected(row, filter))) continue;
    seen.add(runId);

    const log = await readLog(bus, runId);
    const run = foldLog(log);
    if (!run || run.refused || !isSelected(ownershipOf(run), filter)) continue;
    const startedMs = Date.parse(run.started_at);
    if (startedMs >= sinceMs && startedMs < untilMs)
      yield { run, events: log.flatMap(({ events }) => events) };
  }
}
