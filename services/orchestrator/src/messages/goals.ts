import {
  type QueuedMessage,
  READS_LOG_HEADER,
  type StoredMessage,
  storeDeadLetter,
  type Transport,
} from "@tercet/bus";
import type { EventOf, RunEvent } from "@tercet/contracts";
import { derivedRunId, type Run } from "@tercet/run";
import type { MemoryReader } from "../memory/recall.ts";
import type { Runs } from "../runs/runs.ts";
import type { ScheduleWatcher } from "../schedules/schedule-watcher.ts";
import type { ServedTriggers } from "../triggers/served-triggers.ts";
import {
  type Admission,
  admissionOfConflictingGoal,
  admitGoalMessage,
  type GoalPolicy,
  startEventOfRefusedGoal,
} from "./admission.ts";
import type { OtherConfigs } from "./other-configs.ts";

/** What the handlers of goals and commands need. */
export interface OrchestratorDeps {
  bus: Transport;
  runs: Pick<Runs, "apply" | "load">;
  policy: GoalPolicy;
  otherConfigs: OtherConfigs;
  scheduleWatcher: ScheduleWatcher;
  memory?: MemoryReader;
  triggers?: ServedTriggers;
  /** Aborts when the process is asked to stop. */
  signal: AbortSignal;
}

export async function onGoal(message: QueuedMessage, deps: OrchestratorDeps): Promise<void> {
  // While this orchestrator was frozen, the goal may have been run by another and then erased.
  if (message.mayHaveLostLease() && !(await deps.bus.readAt(message.subject, message.sequence))) return;
  const admission = admitGoalMessage(message, deps.policy, deps.bus.clock.timestamp());
  if (admission.configProblem)
    await deps.otherConfigs.leaveForPeerUnlessAllDeclined(message, admission.configProblem);
  const run = await startOrRefuseRun(admission, { message, deps });
  const start = asSecondGoal(admission.start, message);
  if (!isRunOfSameGoal(run, start))
    await startOrRefuseRun(admissionOfConflictingGoal({ start }, message), { message, deps });
}

/** A sender that reads the log can share a run with another. It gets no result of a conflict, which would tell it about that run. */
function asSecondGoal(start: EventOf<"run_started">, { headers }: StoredMessage): EventOf<"run_started"> {
  return headers[READS_LOG_HEADER.toLowerCase()] ? { ...start, submitter: undefined } : start;
}

/**
 * To a submitter, another's run is a conflict whatever its goal. Otherwise the submitter would wait for a result that
 * goes elsewhere, and could test guesses at the other's goal.
 */
export function isRunOfSameGoal(
  run: Run | undefined,
  { goal_hash, submitter }: EventOf<"run_started">,
): boolean {
  return run?.goal_hash === goal_hash && (submitter === undefined || run.submitter === submitter);
}

/** Leaves a failed run, so that the goal's sender learns what became of it. */
export async function onGoalDeadLetter(
  message: StoredMessage,
  cause: string,
  deps: OrchestratorDeps,
): Promise<void> {
  const reason = `The goal was set aside: ${cause} To see it: tercet dead`;
  const initialEvents: RunEvent[] = [{ type: "failure_called", reason }];
  const start = startEventOfRefusedGoal(message, deps.policy, deps.bus.clock.timestamp());
  const run = await startRun(start, deps, initialEvents);
  // Its run may have started before the fault, with tasks that nobody has published.
  if (run?.goal_sequence === message.sequence) await deps.runs.apply(run.run_id, { type: "abandon", reason });
  else if (!isRunOfSameGoal(run, asSecondGoal(start, message)))
    await startRun(
      { ...asSecondGoal(start, message), run_id: derivedRunId(message), requested_run_id: start.run_id },
      deps,
      initialEvents,
    );
}

export async function startOrRefuseRun(
  { start, refusal }: Admission,
  {
    message,
    deps,
    initialEvents,
  }: { message: StoredMessage; deps: OrchestratorDeps; initialEvents?: RunEvent[] },
) {
  const { run_id } = start;
  if (!refusal) return startRun(start, deps, initialEvents);
  await storeDeadLetter(deps.bus, message, { service: "orchestrator", reason: refusal, run_id });
  return startRun(start, deps, [{ type: "failure_called", reason: refusal }]);
}

export async function startRun(
  start: EventOf<"run_started">,
  { runs, memory }: OrchestratorDeps,
  initialEvents?: RunEvent[],
) {
  const recalled = start.refused ? undefined : await memory?.recall(start);
  return runs.apply(start.run_id, { type: "start", start: { ...start, recalled }, initialEvents });
}
