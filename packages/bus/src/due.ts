import { Due } from "@tercet/contracts";
import { openAll, send } from "./messages.ts";
import { scan } from "./reading.ts";
import { lastToken, subjects } from "./subjects.ts";
import type { Transport } from "./transport.ts";

export type Marker = Due & { run_id: string; sequence: number };

/** A marker may be out of date, so it only says which log to read. */
export async function* dueMarkers(bus: Transport, { runId = "*", after = 0 } = {}): AsyncIterable<Marker> {
  for await (const message of scan(bus, subjects.due(runId), after)) {
    for (const due of await openAll(bus, [message], Due)) {
      yield { ...due, run_id: lastToken(message.subject), sequence: message.sequence };
    }
  }
}

/**
 * Marks a run's due time if it has one, and then removes the markers of its earlier states. Orchestrators may do this in
 * any order: the worst that a slow one can do is to leave a marker too many.
 */
export async function markDue(bus: Transport, runId: string, due: Due): Promise<void> {
  const found: Marker[] = [];
  for await (const marker of dueMarkers(bus, { runId })) found.push(marker);
  const isMarked = found.some(({ log_sequence }) => log_sequence >= due.log_sequence);
  if (due.due_at && !isMarked) {
    await send(bus, subjects.due(runId), due, { owner: runId });
  }
  const outdated = found.filter(({ log_sequence }) => log_sequence < due.log_sequence);
  for (const { sequence } of outdated) await bus.remove(subjects.due(runId), sequence);
}
