import { foldEntry, LogEntry, type Run } from "@tercet/contracts";
import { openAll, send } from "./messages.ts";
import { lastToken, streamOf, subjects } from "./subjects.ts";
import type { Transport } from "./transport.ts";

/** A run's state, and the last sequence of its log that went into it. */
export interface LoadedRun {
  run: Run | undefined;
  sequence: number;
}

export const NO_RUN: LoadedRun = { run: undefined, sequence: 0 };

/** Brings a state up to date with the stream's leader. */
export async function loadRun(bus: Transport, runId: string, known = NO_RUN): Promise<LoadedRun> {
  const messages = await bus.read(subjects.events(runId), known.sequence);
  const entries = await openAll(bus, messages, LogEntry);
  return { run: entries.reduce(foldEntry, known.run), sequence: messages.at(-1)?.sequence ?? known.sequence };
}

/** Throws `ConflictError` if the log has grown since `known` was loaded. */
export async function appendToLog(bus: Transport, runId: string, known: LoadedRun, entry: LogEntry) {
  const run = foldEntry(known.run, entry);
  const options = { owner: runId, expectedSequence: known.sequence };
  return { run, sequence: await send(bus, subjects.events(runId), entry, options) };
}

export async function readLog(bus: Transport, runId: string): Promise<LogEntry[]> {
  return openAll(bus, await bus.read(subjects.events(runId)), LogEntry);
}

/** Everything so far as one batch, if there is anything, and then each entry as it is written. */
export async function* followLog(
  bus: Transport,
  runId: string,
  signal: AbortSignal,
): AsyncIterable<LogEntry[]> {
  const history = await bus.read(subjects.events(runId));
  if (history.length > 0) yield await openAll(bus, history, LogEntry);
  for await (const message of bus.follow(subjects.events(runId), history.at(-1)?.sequence ?? 0, signal)) {
    yield await openAll(bus, [message], LogEntry);
  }
}

/** Every run's id, the most recently active first. */
export async function* recentRunIds(bus: Transport): AsyncIterable<string> {
  const seen = new Set<string>();
  for await (const subject of bus.subjectsBackwards(streamOf(subjects.events("*")))) {
    if (!seen.has(subject)) yield lastToken(subject);
    seen.add(subject);
  }
}
