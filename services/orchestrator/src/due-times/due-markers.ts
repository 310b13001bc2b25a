import {
  lastToken,
  openMessages,
  type StoredMessage,
  scanAhead,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import { DueTime } from "@tercet/contracts";

export type DueMarker = DueTime & { run_id: string; sequence: number };

/** A marker may be out of date, so it only says which run's log to read. */
export async function* readDueMarkers(
  bus: Transport,
  { runId = "*", after = 0 } = {},
): AsyncIterable<DueMarker> {
  for await (const message of scanAhead(bus, subjects.due(runId), after))
    yield* await openDueMarker(bus, message);
}

export async function readDueMarkerAt(bus: Transport, sequence: number): Promise<DueMarker | undefined> {
  const message = await bus.readAt(subjects.due("*"), sequence);
  return message && (await openDueMarker(bus, message))[0];
}

async function openDueMarker(bus: Transport, message: StoredMessage): Promise<DueMarker[]> {
  const where = { run_id: lastToken(message.subject), sequence: message.sequence };
  return (await openMessages(bus, [message], DueTime)).map((due) => ({ ...due, ...where }));
}

/**
 * Stores a marker for the run's due time, if it has one, and then removes the markers of its earlier states.
 * Orchestrators may do this in any order. At worst, a slow orchestrator leaves one marker too many.
 */
export async function storeDueMarker(bus: Transport, runId: string, due: DueTime): Promise<void> {
  const found: DueMarker[] = [];
  for await (const marker of readDueMarkers(bus, { runId })) found.push(marker);
  if (found.some(({ log_sequence }) => log_sequence > due.log_sequence)) return;
  // The marker that stays must be the newest, or nats-server 2.10 may lose sight of it when the others go.
  const kept = found.at(-1)?.log_sequence === due.log_sequence ? found.pop() : undefined;
  if (due.due_at && !kept) await sendJson(bus, subjects.due(runId), due, { owner: runId });
  for (const { sequence } of found) await bus.remove(subjects.due(runId), sequence);
}
