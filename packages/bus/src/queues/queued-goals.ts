import { runIdOfGoalMessage } from "@tercet/run";
import { scanMessages } from "../messages/reading.ts";
import { checkLogExists } from "../records/run-log.ts";
import { subjects } from "../subjects.ts";
import type { StoredMessage, Transport } from "../transport.ts";

export async function searchQueuedGoals(bus: Transport, runId: string): Promise<StoredMessage | undefined> {
  for await (const goal of scanMessages(bus, subjects.goals))
    if (runIdOfGoalMessage(goal) === runId) return goal;
  return undefined;
}

/** As a log, or as a goal that is still queued. Its sender knows the goal's sequence, and is spared the search. */
export async function checkRunExists(bus: Transport, runId: string, goalSequence?: number): Promise<boolean> {
  if (goalSequence) {
    const found =
      (await bus.readAt(subjects.goals, goalSequence)) || (await bus.readNext(subjects.events(runId), 0));
    if (found) return true;
  }
  // The goal may leave the queue while we look there, so the log is read on both sides.
  return (
    (await checkLogExists(bus, runId)) ||
    Boolean(await searchQueuedGoals(bus, runId)) ||
    checkLogExists(bus, runId)
  );
}
