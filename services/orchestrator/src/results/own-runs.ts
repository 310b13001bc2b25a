import { loadRun, searchQueuedGoals, submitterOfGoal, type Transport } from "@tercet/bus";
import type { CommandReply } from "@tercet/contracts";

export type Outcome = Omit<CommandReply, "command_id">;

/** The words are the same for another's run as for a run that does not exist. */
export const noRunOf = (submitter: string, runId: string): Outcome => ({
  status: "refused",
  reason: `${submitter} has no run ${runId}.`,
});

/** Whether the run, or else the first queued goal that has its id, is the submitter's. */
export async function probeOwnsRun(bus: Transport, submitter: string, runId: string): Promise<boolean> {
  const { run } = await loadRun(bus, runId);
  if (run) return run.submitter === submitter;
  const goal = await searchQueuedGoals(bus, runId);
  if (goal) return submitterOfGoal(goal.subject) === submitter;
  // The goal may have left the queue meanwhile.
  return (await loadRun(bus, runId)).run?.submitter === submitter;
}
