import { DEFAULT_BLUEPRINT, Name, type Run, type RunStatus, RunSummary, summaryOf } from "@tercet/contracts";
import { ignoreUnreadable, open, send } from "./messages.ts";
import { scan, scanBackwards, searchBackwards, take } from "./reading.ts";
import { lastToken, subjects } from "./subjects.ts";
import type { StoredMessage, Transport } from "./transport.ts";

// Each run has a row, so that a page of runs costs the same however many are stored. A row is written when its run
// starts and when it ends. In between it only names the run, whose log says the rest.

const OPEN = "open";

/** A filter that few runs pass gives a short page and a cursor, and not a long wait. */
const MOST_ROWS_READ = 200;

export interface RunQuery {
  status?: RunStatus;
  blueprint?: string;
  limit: number;
  cursor?: number;
}

export type RunLoader = (runId: string) => Promise<Run | undefined>;

/** A refused goal may have named anything. */
const blueprintToken = ({ goal }: Run) => Name.safeParse(goal.blueprint).data ?? DEFAULT_BLUEPRINT;

const rowOf = (run: Run, state = run.ending?.status ?? OPEN) =>
  subjects.index(state, blueprintToken(run), run.run_id);

/** Brings the run's row from one state to a later one. Safe to repeat. */
export async function indexRun(bus: Transport, before: Run | undefined | "unknown", run: Run): Promise<void> {
  if (before && before !== "unknown" && rowOf(before) === rowOf(run)) return;
  if (before !== "unknown" || !(await bus.next(rowOf(run), 0)))
    await send(bus, rowOf(run), summaryOf(run), { owner: run.run_id });
  const outdated = run.ending && before && (await bus.next(rowOf(run, OPEN), 0));
  if (outdated) await bus.remove(outdated.subject, outdated.sequence);
}

/** It may also name a run that has only just ended. */
export async function openRunIds(bus: Transport): Promise<string[]> {
  const runIds: string[] = [];
  for await (const { subject } of scan(bus, subjects.index(OPEN, "*", "*"))) runIds.push(lastToken(subject));
  return runIds;
}

/** Those that started or ended last come first. */
export async function listRuns(
  bus: Transport,
  { status, blueprint, limit, cursor }: RunQuery,
  load: RunLoader,
): Promise<{ runs: RunSummary[]; next_cursor: number | null }> {
  const state = status === "running" || status === "waiting" ? OPEN : status;
  const filter = subjects.index(state ?? "*", blueprint ?? "*", "*");
  const { last_sequence } = await bus.stateOf(filter);
  const top = Math.min(cursor ?? Infinity, last_sequence + 1);

  async function summaryIn(row: StoredMessage): Promise<RunSummary | undefined> {
    if (!row.subject.startsWith(`index.${OPEN}.`)) return open(bus, row, RunSummary).catch(ignoreUnreadable);
    const run = await load(lastToken(row.subject)).catch(ignoreUnreadable);
    // A slow orchestrator may store the first row after another has stored the second.
    const second = run?.ending && (await bus.next(rowOf(run), 0));
    return run && !(second && second.sequence <= last_sequence) ? summaryOf(run) : undefined;
  }

  const rows = (state || blueprint ? searchBackwards : scanBackwards)(bus, filter, top)[
    Symbol.asyncIterator
  ]();
  const runs: RunSummary[] = [];
  let last = top;
  for (let read = 0; runs.length < limit && read < MOST_ROWS_READ; ) {
    const batch = await take(rows, limit - runs.length);
    if (batch.length === 0) return { runs, next_cursor: null };
    for (const summary of await Promise.all(batch.map(summaryIn)))
      if (summary && summary.status === (status ?? summary.status)) runs.push(summary);
    read += batch.length;
    last = batch.at(-1)?.sequence ?? last;
  }
  return { runs, next_cursor: (await rows.next()).done ? null : last };
}
