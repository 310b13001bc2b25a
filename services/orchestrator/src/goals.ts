import { bury, type QueuedMessage, type StoredMessage, type Transport } from "@tercet/bus";
import { derivedRunId, type EventOf, type RunEvent, type Terms } from "@tercet/contracts";
import { conflictWith, type Intake, startOfRefusedGoal, takeIn } from "./intake.ts";
import type { Memory } from "./memory/recall.ts";
import type { OtherConfigs } from "./other-configs.ts";
import type { Runs } from "./runs.ts";
import type { Timetable } from "./schedules/timetable.ts";

/** What it takes to deal with a goal or a command. */
export interface Desk {
  bus: Transport;
  runs: Runs;
  terms: Terms;
  otherConfigs: OtherConfigs;
  timetable: Timetable;
  memory?: Memory;
  /** Aborts when the process is asked to stop. */
  signal: AbortSignal;
}

export async function onGoal(message: QueuedMessage, desk: Desk): Promise<void> {
  const intake = takeIn(message, desk.terms, desk.bus.clock.timestamp());
  if (intake.configProblem) await desk.otherConfigs.putBackUnlessAllDeclined(message, intake.configProblem);
  const run = await begin(intake, { message, desk });
  if (run?.goal_hash !== intake.start.goal_hash)
    await begin(conflictWith(intake, message), { message, desk });
}

/** Leaves a failed run, so that the goal's sender learns what became of it. */
export async function onGoalBuried(message: StoredMessage, cause: string, desk: Desk): Promise<void> {
  const reason = `The goal was set aside: ${cause} To see it: tercet dead`;
  const opening: RunEvent[] = [{ type: "failure_called", reason }];
  const start = startOfRefusedGoal(message, desk.terms, desk.bus.clock.timestamp());
  const run = await startRun(start, desk, opening);
  // Its run may have started before the fault, with tasks that nobody has published.
  if (run?.goal_sequence === message.sequence) await desk.runs.apply(run.run_id, { type: "abandon", reason });
  else if (run?.goal_hash !== start.goal_hash)
    await startRun({ ...start, run_id: derivedRunId(message) }, desk, opening);
}

export async function begin(
  { start, refusal }: Intake,
  { message, desk, opening }: { message: StoredMessage; desk: Desk; opening?: RunEvent[] },
) {
  const { run_id } = start;
  if (!refusal) return startRun(start, desk, opening);
  await bury(desk.bus, message, { service: "orchestrator", reason: refusal, run_id });
  return startRun(start, desk, [{ type: "failure_called", reason: refusal }]);
}

export async function startRun(start: EventOf<"run_started">, { runs, memory }: Desk, opening?: RunEvent[]) {
  const recalled = start.refused ? undefined : await memory?.recall(start);
  return runs.apply(start.run_id, { type: "start", start: { ...start, recalled }, opening });
}
