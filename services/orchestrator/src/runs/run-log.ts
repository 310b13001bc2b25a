import {
  AFTER_END_HEADER,
  ConflictError,
  ENDED_HEADER,
  type LoadedRun,
  loadLastStartedOfChain,
  readMessages,
  readWholeLog,
  type StoredMessage,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import type { LogEntry } from "@tercet/contracts";
import { foldEntry, type Run } from "@tercet/run";

/** Throws `ConflictError` if the log has grown since `known` was loaded. */
export async function appendToLog(bus: Transport, runId: string, known: LoadedRun, entry: LogEntry) {
  const run = foldEntry(known.run, entry);
  const headers = run?.ending && { [known.run?.ending ? AFTER_END_HEADER : ENDED_HEADER]: run.ending.status };
  const options = { owner: runId, expectedSequence: known.sequence, headers };
  try {
    return { run, sequence: await sendJson(bus, subjects.events(runId), entry, options) };
  } catch (error) {
    // What is left of an earlier run with this id would be in the way of every try.
    const leftover =
      error instanceof ConflictError && !known.run && (await readWholeLog(bus, runId)).leftover;
    if (leftover) await removeLog(bus, leftover);
    throw error;
  }
}

/** The last run in this run's chain. It is `undefined` if that run has not started yet, or has been removed. */
export async function loadLatestOfChain(bus: Transport, run: Run): Promise<Run | undefined> {
  const latest = await loadLastStartedOfChain(bus, run);
  return latest.next_run ? undefined : latest;
}

/**
 * Removes the log that an entry is in, or resolves to false if the entry has gone. The oldest message goes first.
 * Readers treat a log with no first entry as missing, so they never see half a run. Also, nats-server 2.10 may take a
 * subject for empty if its newest message goes before the others.
 */
export async function removeLog(bus: Transport, { subject, sequence }: StoredMessage): Promise<boolean> {
  const messages = await readMessages(bus, subject);
  // If the entry has gone, its run id may have been used again, and these messages would be another run's.
  if (!(await bus.readAt(subject, sequence))) return false;
  for (const message of messages) await bus.remove(subject, message.sequence);
  return true;
}
