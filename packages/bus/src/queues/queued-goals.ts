import { runIdOfGoalMessage } from "@tercet/run";
import { scanMessages } from "../messages/reading.ts";
import { probeLogExists } from "../records/run-log.ts";
import { isGoalSubject, subjects } from "../subjects.ts";
import type { StoredMessage, Transport } from "../transport.ts";

export async function searchQueuedGoals(bus: Transport, runId: string): Promise<StoredMessage | undefined> {
  for await (const goal of scanMessages(bus, subjects.goals))
    if (isGoalSubject(goal.subject) && runIdOfGoalMessage(goal) === runId) return goal;
  return undefined;
}

/**
 * Whether the run has a log, or its goal is still queued. A sender who knows the goal's sequence can give it, to avoid
 * searching the queue.
 */
export async function probeRunExists(bus: Transport, runId: string, goalSequence?: number): Promise<boolean> {
  if (goalSequence) {
    const found =
      (await bus.readAt(subjects.goals, goalSequence)) || (await bus.readNext(subjects.events(runId), 0));
    if (found) return true;
  }
  // The goal may leave the queue while we look there, so the log is read on both sides.
  return (
    (await probeLogExists(bus, runId)) ||
    Boolean(await searchQueuedGoals(bus, runId)) ||
    probeLogExists(bus, runId)
  );
}
