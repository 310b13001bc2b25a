import { foldEntry, LogEntry, type Run } from "@tercet/contracts";
import { openAll, send } from "./messages.ts";
import { follow, read, scanBackwards } from "./reading.ts";
import { lastToken, subjects } from "./subjects.ts";
import type { StoredMessage, Transport } from "./transport.ts";

/** Marks the entry that ends a run, so that it can be found without opening every entry. */
const ENDED_HEADER = "Tercet-Ended";

/** A run's state, and the last sequence of its log that went into it. */
export interface LoadedRun {
  run: Run | undefined;
  sequence: number;
}

export const NO_RUN: LoadedRun = { run: undefined, sequence: 0 };

/** Brings a state up to date with the stream's leader. */
export async function loadRun(bus: Transport, runId: string, known = NO_RUN): Promise<LoadedRun> {
  const messages = await read(bus, subjects.events(runId), known.sequence);
  const last = messages.at(-1);
  // Nothing new may also mean that the run has ended and been removed since.
  if (!last) return known === NO_RUN ? NO_RUN : loadRun(bus, runId);
  return {
    run: (await openAll(bus, messages, LogEntry)).reduce(foldEntry, known.run),
    sequence: last.sequence,
  };
}

/** Throws `ConflictError` if the log has grown since `known` was loaded. */
export async function appendToLog(bus: Transport, runId: string, known: LoadedRun, entry: LogEntry) {
  const run = foldEntry(known.run, entry);
  const headers = run?.ending && !known.run?.ending ? { [ENDED_HEADER]: run.ending.status } : undefined;
  const options = { owner: runId, expectedSequence: known.sequence, headers };
  return { run, sequence: await send(bus, subjects.events(runId), entry, options) };
}

export function endsItsRun(message: StoredMessage): boolean {
  return ENDED_HEADER.toLowerCase() in message.headers;
}

export async function readLog(bus: Transport, runId: string): Promise<LogEntry[]> {
  return openAll(bus, await read(bus, subjects.events(runId)), LogEntry);
}

/** Everything so far as one batch, if there is anything, and then each entry as it is written. */
export async function* followLog(
  bus: Transport,
  runId: string,
  signal: AbortSignal,
  after = 0,
): AsyncIterable<LogEntry[]> {
  const history = await read(bus, subjects.events(runId), after);
  if (history.length > 0) yield await openAll(bus, history, LogEntry);
  for await (const message of follow(
    bus,
    subjects.events(runId),
    history.at(-1)?.sequence ?? after,
    signal,
  )) {
    yield await openAll(bus, [message], LogEntry);
  }
}

/** Every run's id, the most recently active first. */
export async function* recentRunIds(bus: Transport): AsyncIterable<string> {
  const seen = new Set<string>();
  for await (const { subject } of scanBackwards(bus, subjects.events("*"))) {
    if (!seen.has(subject)) yield lastToken(subject);
    seen.add(subject);
  }
}
