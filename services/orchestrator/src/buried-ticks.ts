import {
  dueMarkers,
  HandlingNotes,
  open,
  type StoredMessage,
  subjects,
  type Transport,
  updateSchedule,
} from "@tercet/bus";
import { Fire, Tick } from "@tercet/contracts";
import type { Desk } from "./goals.ts";
import { onSetAside } from "./schedules/firings.ts";

// Orchestrators send a run's tick, and a schedule's, again and again until it has taken effect. One that is fatal
// would so come back for ever, each time as a new message.

const RUN_TICKS = subjects.command("tick", "orchestrator");
const SCHEDULE_TICKS = subjects.command("fire", "orchestrator");

export async function isCopyOfBuriedTick(message: StoredMessage, bus: Transport): Promise<boolean> {
  if (message.subject !== RUN_TICKS && message.subject !== SCHEDULE_TICKS) return false;
  return (await new HandlingNotes(bus, message, "buried").names()).length > 0;
}

/** Stops the copies that are queued, and then what sends them. A run fails, and a schedule misses that tick. */
export async function onCommandBuried(
  message: StoredMessage,
  reason: string,
  { bus, runs, timetable }: Desk,
): Promise<void> {
  const noteBurial = () => new HandlingNotes(bus, message, "buried").add("tick", { worker: "orchestrator" });
  if (message.subject === RUN_TICKS) {
    const { run_id: runId, due_at } = await open(bus, message, Tick);
    await noteBurial();
    for await (const marker of dueMarkers(bus, { runId })) {
      if (marker.due_at !== due_at) continue;
      // Otherwise it would wait for ever, past its deadline or its request's expiry. Its ending removes the marker.
      await runs.apply(runId, {
        type: "abandon",
        reason: `The run's time limit, ${due_at}, could not be applied: ${reason}`,
      });
    }
  }
  if (message.subject === SCHEDULE_TICKS) {
    const { schedule: name, command_id, due_at } = await open(bus, message, Fire);
    const terms = timetable.schedules.get(name)?.terms;
    // Nobody sends the ticks of a schedule that no config has.
    if (!terms || !due_at) return;
    await noteBurial();
    const firing = { command_id, tick_at: due_at, decided_at: bus.clock.timestamp(), reason };
    await updateSchedule(bus, name, (record = timetable.blank(terms)) => onSetAside(record, firing));
  }
}
