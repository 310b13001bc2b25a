import { runIdOf } from "@tercet/contracts";
import { scan } from "./reading.ts";
import { hasLog } from "./run-log.ts";
import { subjects } from "./subjects.ts";
import type { StoredMessage, Transport } from "./transport.ts";

export async function findQueuedGoal(bus: Transport, runId: string): Promise<StoredMessage | undefined> {
  for await (const goal of scan(bus, subjects.goals)) if (runIdOf(goal) === runId) return goal;
  return undefined;
}

/** As a log, or as a goal that is still queued. Its sender knows the goal's sequence, and is spared the search. */
export async function runExists(bus: Transport, runId: string, goalSequence?: number): Promise<boolean> {
  if (goalSequence) {
    const found = (await bus.at(subjects.goals, goalSequence)) || (await bus.next(subjects.events(runId), 0));
    if (found) return true;
  }
  // The goal may leave the queue while we look there, so the log is read on both sides.
  return (await hasLog(bus, runId)) || Boolean(await findQueuedGoal(bus, runId)) || hasLog(bus, runId);
}
