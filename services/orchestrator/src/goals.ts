import { bury, type StoredMessage, type Transport } from "@tercet/bus";
import type { EventOf, RunEvent, Terms } from "@tercet/contracts";
import { conflictWith, type Intake, takeIn } from "./intake.ts";
import type { Memory } from "./memory/recall.ts";
import type { Runs } from "./runs.ts";
import type { Timetable } from "./schedules/timetable.ts";

/** What it takes to deal with a goal or a command. */
export interface Desk {
  bus: Transport;
  runs: Runs;
  terms: Terms;
  timetable: Timetable;
  memory?: Memory;
  /** Aborts when the process is asked to stop. */
  signal: AbortSignal;
}

export async function onGoal(message: StoredMessage, desk: Desk): Promise<void> {
  const intake = takeIn(message, desk.terms);
  const run = await begin(intake, { message, desk });
  if (run?.goal_hash !== intake.start.goal_hash)
    await begin(conflictWith(intake, message), { message, desk });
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
