import { DEFAULT_BLUEPRINT, Name } from "@tercet/contracts";
import { type Run, teamOf } from "@tercet/run";
import { scanBackwards, scanMessages } from "../messages/reading.ts";
import { searchBackwards } from "../messages/search-backwards.ts";
import { lastToken, subjects } from "../subjects.ts";
import type { StoredMessage, Transport } from "../transport.ts";
import { scopeToken } from "./memory.ts";

// Each run has a row, so that a page of runs costs the same however many are stored. A row is written when its run
// starts and when it ends. In between it only names the run, whose log says the rest.

export const UNFINISHED_ROW_STATE = "open";

export type RunLoader = (runId: string) => Promise<Run | undefined>;

/**
 * A refused goal's blueprint may not be a valid subject token, so such a run is indexed under the default blueprint.
 */
const blueprintToken = ({ goal }: Run) => Name.safeParse(goal.blueprint).data ?? DEFAULT_BLUEPRINT;

/** A team's name is any text, so its hash stands in the subject. */
const teamToken = (scope: string | undefined) => scopeToken(teamOf(scope)).slice(0, 16);

const stateOf = (run: Run) => run.ending?.status ?? UNFINISHED_ROW_STATE;

export const indexSubjectOf = (run: Run, state = stateOf(run)) =>
  subjects.index(state, blueprintToken(run), teamToken(run.goal.scope), run.run_id);

export const indexFiltersOf = (runId: string) => [
  subjects.index("*", "*", "*", runId),
  subjects.teamlessIndex("*", "*", runId),
];

export async function readIndexRow(
  bus: Transport,
  run: Run,
  state = stateOf(run),
): Promise<StoredMessage | undefined> {
  const row = await bus.readNext(indexSubjectOf(run, state), 0);
  return row ?? bus.readNext(subjects.teamlessIndex(state, blueprintToken(run), run.run_id), 0);
}

/** The result may include a run that has only just ended. */
export async function listUnfinishedRunIds(bus: Transport): Promise<string[]> {
  const runIds: string[] = [];
  for await (const { subject } of scanMessages(bus, `index.${UNFINISHED_ROW_STATE}.>`))
    runIds.push(lastToken(subject));
  return runIds;
}

interface RowQuery {
  state?: string;
  blueprint?: string;
  team?: string;
  before?: number;
}

/** The newest row comes first. With a team, the rows that name no team come too. */
export function searchIndex(
  bus: Transport,
  { state, blueprint, team, before }: RowQuery,
): AsyncIterable<StoredMessage> {
  if (!state && !blueprint && team === undefined) return scanBackwards(bus, "index.>", before);
  const [ofState, ofBlueprint] = [state ?? "*", blueprint ?? "*"];
  if (team === undefined) return searchBackwards(bus, `index.${ofState}.${ofBlueprint}.>`, before);
  return newestFirst(
    searchBackwards(bus, subjects.index(ofState, ofBlueprint, teamToken(team), "*"), before),
    searchBackwards(bus, subjects.teamlessIndex(ofState, ofBlueprint, "*"), before),
  );
}

async function* newestFirst(
  one: AsyncIterable<StoredMessage>,
  other: AsyncIterable<StoredMessage>,
): AsyncIterable<StoredMessage> {
  const others = other[Symbol.asyncIterator]();
  let next = await others.next();
  for await (const message of one) {
    for (; !next.done && next.value.sequence > message.sequence; next = await others.next()) yield next.value;
    yield message;
  }
  for (; !next.done; next = await others.next()) yield next.value;
}
