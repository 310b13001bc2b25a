import { openMessage, type StoredMessage, subjects, type Transport } from "@tercet/bus";
import { FireCommand, TickCommand } from "@tercet/contracts";
import { readDueMarkers } from "../due-times/due-markers.ts";
import { onTickDeadLetter } from "../schedules/firings.ts";
import { updateSchedule } from "../schedules/update-schedule.ts";
import type { OrchestratorDeps } from "./goals.ts";
import { HandlingNotes } from "./handling-notes.ts";

// Orchestrators send a run's tick, and a schedule's, again and again until it has taken effect. One that is fatal
// would so come back for ever, each time as a new message.

const RUN_TICKS = subjects.command("tick", "orchestrator");
const SCHEDULE_TICKS = subjects.command("fire", "orchestrator");

export async function checkTickWasDeadLettered(message: StoredMessage, bus: Transport): Promise<boolean> {
  if (message.subject !== RUN_TICKS && message.subject !== SCHEDULE_TICKS) return false;
  return (await new HandlingNotes(bus, message, "buried").readNames()).length > 0;
}

/** Stops the copies that are queued, and then what sends them. A run fails, and a schedule misses that tick. */
export async function onCommandDeadLetter(
  message: StoredMessage,
  reason: string,
  { bus, runs, scheduleWatcher: timetable }: OrchestratorDeps,
): Promise<void> {
  const noteDeadLetter = () =>
    new HandlingNotes(bus, message, "buried").add("tick", { worker: "orchestrator" });
  if (message.subject === RUN_TICKS) {
    const { run_id: runId, due_at } = await openMessage(bus, message, TickCommand);
    await noteDeadLetter();
    for await (const marker of readDueMarkers(bus, { runId })) {
      if (marker.due_at !== due_at) continue;
      // Otherwise it would wait for ever, past its deadline or its request's expiry. Its ending removes the marker.
      await runs.apply(runId, {
        type: "abandon",
        reason: `The run's time limit, ${due_at}, could not be applied: ${reason}`,
      });
    }
  }
  if (message.subject === SCHEDULE_TICKS) {
    const { schedule: name, command_id, due_at } = await openMessage(bus, message, FireCommand);
    const settings = timetable.schedules.get(name)?.settings;
    // Nobody sends the ticks of a schedule that no config has.
    if (!settings || !due_at) return;
    await noteDeadLetter();
    const firing = { command_id, tick_at: due_at, decided_at: bus.clock.timestamp(), reason };
    await updateSchedule(bus, name, (record = timetable.emptyRecord(settings)) =>
      onTickDeadLetter(record, firing),
    );
  }
}
