import {
  ignoreUnreadable,
  lastToken,
  loadRun,
  openMessage,
  type RunLoader,
  readIndexRow,
  readRunStart,
  readUpTo,
  type StoredMessage,
  scanMessages,
  searchIndex,
  type Transport,
  UNFINISHED_ROW_STATE,
} from "@tercet/bus";
import { IndexRow, Name, type RunStatus, RunSummary } from "@tercet/contracts";
import {
  hasAllWords,
  movesByItself,
  ownershipOf,
  type Run,
  runStatusOf,
  runSummaryOf,
  type Searchable,
  searchWordsIn,
} from "@tercet/run";
import { type CallersSelection, indexKeysOf, isSelected, requireValidSelection } from "./run-selection.ts";
import { readUntakenGoals } from "./untaken-goals.ts";

/** A filter that few runs pass gives a short page and a cursor, and not a long wait. */
const MOST_ROWS_READ = 200;
const MOST_ROWS_SEARCHED = 2_000;
const ROWS_SEARCHED_AT_ONCE = 50;
export interface RunQuery extends CallersSelection {
  status?: RunStatus;
  /** Words that must all be in the run's id, its goal or its input, in any order and any case. */
  q?: string;
  limit: number;
  /** The sequence of an index row. A page that ends among the untaken goals gives the negative of a goal's. */
  cursor?: number;
  /** Leaves out the rows up to this sequence. */
  after?: number;
}

interface ListedRun {
  summary: RunSummary;
  /** Of its row. */
  sequence: number;
}

/**
 * Those that started or ended last come first. The first page begins with the run whose id is `q`, however old it is, and
 * with the goals that no orchestrator has taken yet.
 */
export async function listRuns(
  bus: Transport,
  query: RunQuery,
  load: RunLoader,
): Promise<{ runs: RunSummary[]; next_cursor: number | null }> {
  const { status, limit, after = 0 } = query;
  const goalsBefore = query.cursor !== undefined && query.cursor < 0 ? -query.cursor : undefined;
  const cursor = goalsBefore ? undefined : query.cursor;
  const words = searchWordsIn(query.q ?? "");
  const namedId = Name.safeParse(query.q?.trim()).data;
  const named = query.cursor === undefined ? await loadIfSelected(namedId, query, load) : [];
  const untaken =
    cursor === undefined
      ? await readUntakenGoals(bus, { ...query, limit: limit + 1, before: goalsBefore })
      : [];
  const leading = [...named, ...untaken];
  const firstGoalLeftOut = leading[limit];
  if (firstGoalLeftOut)
    return {
      runs: leading.slice(0, limit).map(runSummaryOf),
      next_cursor: -(firstGoalLeftOut.goal_sequence + 1),
    };
  const state = status === "waiting" || movesByItself(status) ? UNFINISHED_ROW_STATE : status;
  const { last_sequence } = await bus.readStreamState("index.>");
  const top = Math.min(cursor ?? Infinity, last_sequence + 1);

  async function loadSummary(message: StoredMessage): Promise<RunSummary | undefined> {
    const row = await openMessage(bus, message, IndexRow).catch(ignoreUnreadable);
    if (row && !isSelected(row, query)) return undefined;
    const runId = lastToken(message.subject);
    if (runId === namedId || !(await probeHasWords(bus, { run_id: runId, goal: row?.goal ?? "" }, words)))
      return undefined;
    const isOpen = message.subject.startsWith(`index.${UNFINISHED_ROW_STATE}.`);
    if (row && !isOpen) return RunSummary.parse(row);

    const run = await load(runId).catch(ignoreUnreadable);
    // A slow orchestrator may store the first row after another has stored the second.
    const second = isOpen && run?.ending && (await readIndexRow(bus, run));
    const isListedElsewhere = second && second.sequence <= last_sequence;
    return run && !isListedElsewhere && isSelected(ownershipOf(run), query) ? runSummaryOf(run) : undefined;
  }

  /** Those of these rows that belong on the page. */
  async function loadListed(rows: StoredMessage[]): Promise<ListedRun[]> {
    const summaries = await Promise.all(rows.map(loadSummary));
    return rows.flatMap(({ sequence }, index) => {
      const summary = summaries[index];
      const isNew = !leading.some(({ run_id }) => run_id === summary?.run_id);
      return summary && isNew && summary.status === (status ?? summary.status) ? [{ summary, sequence }] : [];
    });
  }

  const rows = searchIndex(bus, { ...indexKeysOf(query), state, before: top })[Symbol.asyncIterator]();
  const room = Math.max(limit - leading.length, 0);
  const mostRows = words.length > 0 ? MOST_ROWS_SEARCHED : MOST_ROWS_READ;
  const found: ListedRun[] = [];
  let last = top;
  for (let read = 0; found.length < room && read < mostRows; ) {
    // Few rows pass a search, so it reads ahead of what the page has room for.
    const count = words.length > 0 ? ROWS_SEARCHED_AT_ONCE : Math.min(room - found.length, MOST_ROWS_READ);
    const batch = (await readUpTo(rows, count)).filter(({ sequence }) => sequence > after);
    if (batch.length === 0) break;
    found.push(...(await loadListed(batch)));
    read += batch.length;
    last = batch.at(-1)?.sequence ?? last;
  }
  const hasMoreRows = (await readUpTo(rows, 1)).some(({ sequence }) => sequence > after);

  // A run that ended meanwhile has lost the row that was looked for, and has a new one above the page.
  const late = cursor === undefined ? await loadListed(await readRowsAfter(bus, last_sequence)) : [];
  const listed = [...late, ...found].filter(
    ({ summary }, index, all) => all.findIndex((one) => one.summary.run_id === summary.run_id) === index,
  );
  const runs = [...leading.map(runSummaryOf), ...listed.slice(0, room).map(({ summary }) => summary)];
  const firstLeftOut = listed[room];
  if (firstLeftOut) return { runs, next_cursor: firstLeftOut.sequence + 1 };
  return { runs, next_cursor: hasMoreRows ? last : null };
}

/** The newest comes first. */
async function readRowsAfter(bus: Transport, sequence: number): Promise<StoredMessage[]> {
  const rows = scanMessages(bus, "index.>", sequence)[Symbol.asyncIterator]();
  return (await readUpTo(rows, MOST_ROWS_READ)).reverse();
}

async function loadIfSelected(runId: string | undefined, query: RunQuery, load: RunLoader): Promise<Run[]> {
  const run = runId === undefined ? undefined : await load(runId).catch(ignoreUnreadable);
  const hasStatus = run && (query.status === undefined || runStatusOf(run) === query.status);
  return hasStatus && isSelected(ownershipOf(run), query) ? [run] : [];
}

/** A row has only the beginning of the goal. The rest, and the input, are in the first entry of the run's log. */
async function probeHasWords(bus: Transport, row: Searchable, words: string[]): Promise<boolean> {
  if (words.length === 0 || hasAllWords(row, words)) return true;
  const start = await readRunStart(bus, row.run_id);
  return start !== undefined && hasAllWords({ ...start.goal, run_id: row.run_id }, words);
}

export type ListOptions = Partial<Omit<RunQuery, "cursor" | "after" | "caller">>;

export async function listSummaries(
  bus: Transport,
  { limit = Infinity, ...selection }: ListOptions,
): Promise<RunSummary[]> {
  requireValidSelection(selection);
  const load: RunLoader = async (runId) => (await loadRun(bus, runId)).run;

  async function readPages(after?: number): Promise<{ byId: Map<string, RunSummary>; pages: number }> {
    const byId = new Map<string, RunSummary>();
    let pages = 0;
    for (let cursor: number | null | undefined; cursor !== null && byId.size < limit; pages++) {
      const page = await listRuns(bus, { ...selection, limit: limit - byId.size, cursor, after }, load);
      for (const summary of page.runs) byId.set(summary.run_id, summary);
      cursor = page.next_cursor;
    }
    return { byId, pages };
  }

  const { last_sequence } = await bus.readStreamState("index.>");
  const { byId, pages } = await readPages();
  if (pages <= 1) return [...byId.values()];
  // A run that ended after the first page has moved to the front, where the later pages did not look.
  const moved = (await readPages(last_sequence)).byId;
  const rest = [...byId.values()].filter(({ run_id }) => !moved.has(run_id));
  return [...moved.values(), ...rest].slice(0, limit);
}
