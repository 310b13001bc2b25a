import { LogEntry } from "@tercet/contracts";
import { foldEntry, type Run } from "@tercet/run";
import { followMessages } from "../messages/following.ts";
import { ignoreUnreadable, openMessage, openMessages } from "../messages/messages.ts";
import { readMessages, scanBackwards } from "../messages/reading.ts";
import { lastToken, subjects } from "../subjects.ts";
import type { StoredMessage, Transport } from "../transport.ts";

/** Marks the entry that ends a run, so that it can be found without opening every entry. */
export const ENDED_HEADER = "Tercet-Ended";
/** Marks each entry after the ending, such as a label, so that what remains of a half-removed log can be found too. */
export const AFTER_END_HEADER = "Tercet-After-End";

/** A run's state, and the last sequence of its log that went into it. */
export interface LoadedRun {
  run: Run | undefined;
  sequence: number;
}

export const NO_RUN: LoadedRun = { run: undefined, sequence: 0 };

/** Brings a state up to date with the stream's leader. */
export async function loadRun(bus: Transport, runId: string, known = NO_RUN): Promise<LoadedRun> {
  if (!known.run) {
    const { entries, sequence, leftover } = await readWholeLog(bus, runId);
    return leftover ? NO_RUN : { run: entries.reduce(foldEntry, known.run), sequence };
  }
  const messages = await readMessages(bus, subjects.events(runId), known.sequence);
  // The run may have ended and been removed since, or while it was being read.
  if (!(await bus.readAt(subjects.events(runId), known.sequence))) return loadRun(bus, runId);
  return {
    run: (await openMessages(bus, messages, LogEntry)).reduce<Run | undefined>(foldEntry, known.run),
    sequence: messages.at(-1)?.sequence ?? known.sequence,
  };
}

interface WholeLog {
  entries: LogEntry[];
  sequence: number;
  /** Set when the log's removal has begun, to an entry that is still there. Such a log is treated as empty. */
  leftover?: StoredMessage;
}

export async function readWholeLog(bus: Transport, runId: string): Promise<WholeLog> {
  const messages = await readMessages(bus, subjects.events(runId));
  const [first, sequence] = [messages[0], messages.at(-1)?.sequence ?? 0];
  // Its removal may have begun, or finished, while it was being read.
  if (first && !(await bus.readAt(first.subject, first.sequence))) return readWholeLog(bus, runId);
  const entries = await openMessages(bus, messages, LogEntry);
  const leftover = messages.some(isOfEndedRun) && !startsItsRun(entries[0]) ? messages.at(-1) : undefined;
  return { entries: leftover ? [] : entries, sequence, leftover };
}

/** What is left of a half-removed log does not count. */
export async function probeLogExists(bus: Transport, runId: string): Promise<boolean> {
  const first = await bus.readNext(subjects.events(runId), 0);
  if (!first) return false;
  const entry = await openMessage(bus, first, LogEntry).catch(ignoreUnreadable);
  return !entry || startsItsRun(entry);
}

function startsItsRun(entry: LogEntry | undefined): boolean {
  return entry?.events[0]?.type === "run_started";
}

export function endsItsRun(message: StoredMessage): boolean {
  return ENDED_HEADER.toLowerCase() in message.headers;
}

/** True of the entry that ends a run, and of each one after it. */
export function isOfEndedRun(message: StoredMessage): boolean {
  return endsItsRun(message) || AFTER_END_HEADER.toLowerCase() in message.headers;
}

export async function readLog(bus: Transport, runId: string): Promise<LogEntry[]> {
  return (await readWholeLog(bus, runId)).entries;
}

/** Each entry after a sequence, as it is written. From the start, everything so far comes as one batch. */
export async function* followLog(
  bus: Transport,
  runId: string,
  signal: AbortSignal,
  after = 0,
): AsyncIterable<LogEntry[]> {
  const history = after > 0 ? { entries: [], sequence: after } : await readWholeLog(bus, runId);
  if (history.entries.length > 0) yield history.entries;
  for await (const message of followMessages(bus, subjects.events(runId), history.sequence, signal))
    yield await openMessages(bus, [message], LogEntry);
}

/** The id of every run that has been active since a time, the most recently active first. */
export async function* listRecentRunIds(bus: Transport, sinceMs = 0): AsyncIterable<string> {
  const seen = new Set<string>();
  for await (const { subject, stored_at_ms } of scanBackwards(bus, subjects.events("*"))) {
    if (stored_at_ms < sinceMs) return;
    if (!seen.has(subject)) yield lastToken(subject);
    seen.add(subject);
  }
}
