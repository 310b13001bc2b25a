import { sleep } from "@tercet/base";
import { type EventOf, LogEntry } from "@tercet/contracts";
import { LogFolder, type Run } from "@tercet/run";
import { ignoreBusError } from "../errors.ts";
import { followMessages } from "../messages/following.ts";
import { ignoreUnreadable, openMessage, openMessages } from "../messages/messages.ts";
import { readMessages } from "../messages/reading.ts";
import { scanAhead } from "../messages/scan-ahead.ts";
import { subjects } from "../subjects.ts";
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

/** Brings a state up to date with the stream's leader. The result is narrowed only if the given state was. */
export async function loadRun(bus: Transport, runId: string, known = NO_RUN): Promise<LoadedRun> {
  const folder = new LogFolder(known.run);
  let first = known.run && known.sequence;
  let { sequence } = known.run ? known : NO_RUN;
  const wasRemoved = async () => first !== undefined && !(await bus.readAt(subjects.events(runId), first));
  // The entries are not kept, because a large batch has tens of thousands.
  for await (const message of scanAhead(bus, subjects.events(runId), sequence)) {
    first ??= message.sequence;
    sequence = message.sequence;
    try {
      const [entry] = await openMessages(bus, [message], LogEntry);
      if (entry && !folder.add(entry)) return loadRun(bus, runId);
    } catch (error) {
      // A log that is being removed has lost its first entries, or the blobs of its large ones.
      if (await wasRemoved()) return loadRun(bus, runId);
      if ((await readWholeLog(bus, runId)).leftover) return NO_RUN;
      throw error;
    }
  }
  // The run may have ended and been removed since, or while it was being read.
  if (await wasRemoved()) return loadRun(bus, runId);
  return { run: folder.run, sequence };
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

/** Each entry after a sequence, as it is written. From the start, everything so far comes as one batch. So does all that is written during a pause. */
export async function* followLog(
  bus: Transport,
  runId: string,
  signal: AbortSignal,
  { after = 0, pauseMs = () => 0 }: { after?: number; pauseMs?: () => number } = {},
): AsyncIterable<LogEntry[]> {
  const history = after > 0 ? { entries: [], sequence: after } : await readWholeLog(bus, runId);
  if (history.entries.length > 0) yield history.entries;
  const subject = subjects.events(runId);
  for (let { sequence } = history; !signal.aborted && bus.status !== "closed"; ) {
    for await (const message of followMessages(bus, subject, sequence, signal)) {
      const pause = pauseMs();
      if (pause > 0) await sleep(pause, signal);
      const later =
        pause > 0 ? ((await readMessages(bus, subject, message.sequence).catch(ignoreBusError)) ?? []) : [];
      sequence = (later.at(-1) ?? message).sequence;
      yield await openMessages(bus, [message, ...later], LogEntry);
      if (later.length > 0) break;
    }
  }
}

/** The run's first event, which costs the same to read however long the log is. */
export async function readRunStart(
  bus: Transport,
  runId: string,
): Promise<EventOf<"run_started"> | undefined> {
  const first = await bus.readNext(subjects.events(runId), 0);
  const event = first && (await openMessage(bus, first, LogEntry).catch(ignoreUnreadable))?.events[0];
  return event?.type === "run_started" ? event : undefined;
}

/** Follows retries and messages from this run. The run that it gives may name a next one, which has no log. */
export async function loadLastStartedOfChain(bus: Transport, run: Run): Promise<Run> {
  const next = run.next_run && (await loadRun(bus, run.next_run.run_id)).run;
  return next ? loadLastStartedOfChain(bus, next) : run;
}
