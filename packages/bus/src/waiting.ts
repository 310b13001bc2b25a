import { Waiting } from "@tercet/contracts";
import { openAll, send } from "./messages.ts";
import { scan } from "./reading.ts";
import { lastToken, subjects } from "./subjects.ts";
import type { Transport } from "./transport.ts";

export type Marker = Waiting & { run_id: string; sequence: number };

/** A marker may be out of date, so it only says which log to read. */
export async function* markers(bus: Transport, { runId = "*", after = 0 } = {}): AsyncIterable<Marker> {
  for await (const message of scan(bus, subjects.waiting(runId), after)) {
    for (const waiting of await openAll(bus, [message], Waiting)) {
      yield { ...waiting, run_id: lastToken(message.subject), sequence: message.sequence };
    }
  }
}

/**
 * Marks a run if it waits, and then removes the markers of its earlier states. Orchestrators may do this in
 * any order: the worst that a slow one can do is to leave a marker too many.
 */
export async function mark(bus: Transport, runId: string, waiting: Waiting): Promise<void> {
  const found: Marker[] = [];
  for await (const marker of markers(bus, { runId })) found.push(marker);
  const isMarked = found.some(({ log_sequence }) => log_sequence >= waiting.log_sequence);
  if ((waiting.has_requests || waiting.due_at) && !isMarked) {
    await send(bus, subjects.waiting(runId), waiting, { owner: runId });
  }
  const outdated = found.filter(({ log_sequence }) => log_sequence < waiting.log_sequence);
  for (const { sequence } of outdated) await bus.remove(subjects.waiting(runId), sequence);
}
