import { isJsonObject } from "@tercet/base";
import { Goal } from "@tercet/contracts";
import { decodeGoal, type Ownership, ownershipOf, runIdOfGoalMessage } from "@tercet/run";
import { scanMessages } from "../messages/reading.ts";
import { probeLogExists, readRunStart } from "../records/run-log.ts";
import { isGoalSubject, subjects, submitterOfGoal } from "../subjects.ts";
import type { StoredMessage, Transport } from "../transport.ts";

/** On a goal whose sender follows the run in its log, and so needs no result under its own name. */
export const READS_LOG_HEADER = "Tercet-Reads-Log";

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

/** What a goal says of itself, whether or not an orchestrator will accept it. */
export function outlineOfGoal({ subject, body }: Pick<StoredMessage, "subject" | "body">) {
  const decoded = decodeGoal(body);
  const fields = decoded.ok && isJsonObject(decoded.value) ? decoded.value : {};
  const goal = {
    goal: Goal.shape.goal.safeParse(fields.goal).data ?? "(no text)",
    input: fields.input,
    blueprint: Goal.shape.blueprint.safeParse(fields.blueprint).data,
    scope: Goal.shape.scope.safeParse(fields.scope).data,
    priority: Goal.shape.priority.safeParse(fields.priority).data,
  };
  return { goal, submitter: submitterOfGoal(subject) };
}

/** Whose the run is, or else the first queued goal that has its id. */
export async function readOwnership(bus: Transport, runId: string): Promise<Ownership | undefined> {
  const queued = async () => {
    const goal = await searchQueuedGoals(bus, runId);
    return goal && outlineOfGoal(goal);
  };
  // The goal may leave the queue while we look there, so the log is read on both sides.
  const found = (await readRunStart(bus, runId)) ?? (await queued()) ?? (await readRunStart(bus, runId));
  return found && ownershipOf(found);
}
