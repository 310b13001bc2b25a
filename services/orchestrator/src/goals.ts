import { bury, type StoredMessage, type Transport } from "@tercet/bus";
import type { RunEvent } from "@tercet/contracts";
import { conflictWith, type Intake, type Terms, takeIn } from "./intake.ts";
import type { Runs } from "./runs.ts";

/** What it takes to deal with a goal or a command. */
export interface Desk {
  bus: Transport;
  runs: Runs;
  terms: Terms;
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
  if (!refusal) return desk.runs.apply(run_id, { type: "start", start, opening });
  await bury(desk.bus, message, { service: "orchestrator", reason: refusal, run_id });
  return desk.runs.apply(run_id, {
    type: "start",
    start,
    opening: [{ type: "failure_called", reason: refusal }],
  });
}
