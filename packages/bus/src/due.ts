import { Due } from "@tercet/contracts";
import { openAll, send } from "./messages.ts";
import { scan } from "./reading.ts";
import { lastToken, subjects } from "./subjects.ts";
import type { StoredMessage, Transport } from "./transport.ts";

export type Marker = Due & { run_id: string; sequence: number };

/** A marker may be out of date, so it only says which log to read. */
export async function* dueMarkers(bus: Transport, { runId = "*", after = 0 } = {}): AsyncIterable<Marker> {
  for await (const message of scan(bus, subjects.due(runId), after)) yield* await markersIn(bus, message);
}

export async function dueMarkerAt(bus: Transport, sequence: number): Promise<Marker | undefined> {
  const message = await bus.at(subjects.due("*"), sequence);
  return message && (await markersIn(bus, message))[0];
}

async function markersIn(bus: Transport, message: StoredMessage): Promise<Marker[]> {
  const where = { run_id: lastToken(message.subject), sequence: message.sequence };
  return (await openAll(bus, [message], Due)).map((due) => ({ ...due, ...where }));
}

/**
 * Marks a run's due time if it has one, and then removes the markers of its earlier states. Orchestrators may do this in
 * any order: the worst that a slow one can do is to leave a marker too many.
 */
export async function markDue(bus: Transport, runId: string, due: Due): Promise<void> {
  const found: Marker[] = [];
  for await (const marker of dueMarkers(bus, { runId })) found.push(marker);
  if (found.some(({ log_sequence }) => log_sequence > due.log_sequence)) return;
  // The marker that stays must be the newest, or nats-server 2.10 may lose sight of it when the others go.
  const kept = found.at(-1)?.log_sequence === due.log_sequence ? found.pop() : undefined;
  if (due.due_at && !kept) await send(bus, subjects.due(runId), due, { owner: runId });
  for (const { sequence } of found) await bus.remove(subjects.due(runId), sequence);
}
