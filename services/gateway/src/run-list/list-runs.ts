import {
  ignoreUnreadable,
  indexSubjectOf,
  lastToken,
  openMessage,
  type RunLoader,
  readUpTo,
  type StoredMessage,
  scanBackwards,
  subjects,
  type Transport,
  UNFINISHED_ROW_STATE,
} from "@tercet/bus";
import { type RunStatus, RunSummary } from "@tercet/contracts";
import { movesByItself, runSummaryOf } from "@tercet/run";
import { searchBackwards } from "./search-backwards.ts";

/** A filter that few runs pass gives a short page and a cursor, and not a long wait. */
const MOST_ROWS_READ = 200;

export interface RunQuery {
  status?: RunStatus;
  blueprint?: string;
  limit: number;
  cursor?: number;
}

/** Those that started or ended last come first. */
export async function listRuns(
  bus: Transport,
  { status, blueprint, limit, cursor }: RunQuery,
  load: RunLoader,
): Promise<{ runs: RunSummary[]; next_cursor: number | null }> {
  const state = status === "waiting" || movesByItself(status) ? UNFINISHED_ROW_STATE : status;
  const filter = subjects.index(state ?? "*", blueprint ?? "*", "*");
  const { last_sequence } = await bus.readStreamState(filter);
  const top = Math.min(cursor ?? Infinity, last_sequence + 1);

  async function loadSummary(row: StoredMessage): Promise<RunSummary | undefined> {
    if (!row.subject.startsWith(`index.${UNFINISHED_ROW_STATE}.`))
      return openMessage(bus, row, RunSummary).catch(ignoreUnreadable);
    const run = await load(lastToken(row.subject)).catch(ignoreUnreadable);
    // A slow orchestrator may store the first row after another has stored the second.
    const second = run?.ending && (await bus.readNext(indexSubjectOf(run), 0));
    return run && !(second && second.sequence <= last_sequence) ? runSummaryOf(run) : undefined;
  }

  const rows = (state || blueprint ? searchBackwards : scanBackwards)(bus, filter, top)[
    Symbol.asyncIterator
  ]();
  const runs: RunSummary[] = [];
  let last = top;
  for (let read = 0; runs.length < limit && read < MOST_ROWS_READ; ) {
    const batch = await readUpTo(rows, limit - runs.length);
    if (batch.length === 0) return { runs, next_cursor: null };
    for (const summary of await Promise.all(batch.map(loadSummary)))
      if (summary && summary.status === (status ?? summary.status)) runs.push(summary);
    read += batch.length;
    last = batch.at(-1)?.sequence ?? last;
  }
  return { runs, next_cursor: (await rows.next()).done ? null : last };
}
