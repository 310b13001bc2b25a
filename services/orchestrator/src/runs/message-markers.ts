import {
  loadRun,
  queuesOfCommand,
  RetryLaterError,
  readStopMarkers,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import type { RunEvent } from "@tercet/contracts";

// A message's marker is stored before the message is logged, and an executor looks for markers just before it sends a
// write. So no write gets past that look once the message is in the log.

const RETRY_MS = 100;
/** In a cluster, two streams may be stamped by servers whose clocks differ. */
const CLOCK_SLACK_MS = 60_000;

export async function storeMessageMarkers(bus: Transport, runId: string, events: RunEvent[]): Promise<void> {
  for (const event of events) {
    if (event.type !== "message_received") continue;
    const marker = { reason: "A message has come.", message_id: event.command_id };
    await sendJson(bus, subjects.stop(runId), marker, { owner: runId });
  }
}

/**
 * Call this before an interrupted attempt's report is applied. A marker whose message is not in the log would interrupt
 * the attempt again and again. So the report waits while that message may still be queued, and after that the marker is
 * removed, since its message was refused or went to a later run.
 */
export async function settleMessageMarkers(bus: Transport, runId: string): Promise<void> {
  const markers = await readStopMarkers(bus, runId);
  // The queue is read before the log, because a command is logged before it leaves the queue.
  const oldestQueued = await Promise.all(queuesOfCommand("tell").map((queue) => bus.readNext(queue, 0)));
  const { run } = await loadRun(bus, runId);
  for (const { message_id, sequence, stored_at_ms } of markers) {
    if (!message_id || run?.messages.some(({ id }) => id === message_id)) continue;
    if (oldestQueued.some((queued) => queued && queued.stored_at_ms <= stored_at_ms + CLOCK_SLACK_MS))
      throw new RetryLaterError("a message to the run has yet to be logged", RETRY_MS);
    await bus.remove(subjects.stop(runId), sequence);
  }
}
