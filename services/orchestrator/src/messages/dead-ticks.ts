import { openMessage, type StoredMessage, scanMessages, subjects, type Transport } from "@tercet/bus";
import { FireCommand, TickCommand } from "@tercet/contracts";
import { readDueMarkers } from "../due-times/due-markers.ts";
import { onTickDeadLetter } from "../schedules/firings.ts";
import { updateSchedule } from "../schedules/update-schedule.ts";
import type { OrchestratorDeps } from "./goals.ts";
import { HandlingNotes } from "./handling-notes.ts";

// Orchestrators keep sending a run's or a schedule's tick until it has taken effect. A tick that kills orchestrators
// would therefore come back for ever, each time as a new message, unless its dead letter is noted.

const RUN_TICKS = subjects.command("tick", "orchestrator");
const SCHEDULE_TICKS = subjects.command("fire", "orchestrator");

/** A fatal tick stays at the head of its queue, so a short search finds it, and a long queue costs no more. */
const QUEUED_TICKS_SEARCHED = 8;

/** Whether the message is a copy of a tick that is a dead letter, or that is still queued ahead of it. */
export async function probeIsNeedlessTick(message: StoredMessage, bus: Transport): Promise<boolean> {
  if (message.subject !== RUN_TICKS && message.subject !== SCHEDULE_TICKS) return false;
  // The queue is read first, because a tick is noted as a dead letter before it leaves the queue.
  if (await probeEarlierCopyIsQueued(message, bus)) return true;
  return (await new HandlingNotes(bus, message, "buried").readNames()).length > 0;
}

/**
 * Crashes are counted for each message. If every copy of a fatal tick were tried, the crashes would be spread over
 * ever new copies, and no copy might reach the count at which it becomes a dead letter.
 */
async function probeEarlierCopyIsQueued(
  { subject, sequence, body }: StoredMessage,
  bus: Transport,
): Promise<boolean> {
  let searched = 0;
  for await (const queued of scanMessages(bus, subject)) {
    if (queued.sequence >= sequence) break;
    if (Buffer.compare(queued.body, body) === 0) return true;
    if (++searched === QUEUED_TICKS_SEARCHED) break;
  }
  return false;
}

/**
 * When a tick becomes a dead letter, its queued copies are dropped and no more are sent: the run fails, or the
 * schedule misses that tick.
 */
export async function stopTickThatIsDeadLetter(
  message: StoredMessage,
  reason: string,
  { bus, runs, scheduleWatcher }: OrchestratorDeps,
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
    const settings = scheduleWatcher.schedules.get(name)?.settings;
    // Nobody sends the ticks of a schedule that no config has.
    if (!settings || !due_at) return;
    await noteDeadLetter();
    const firing = { command_id, tick_at: due_at, decided_at: bus.clock.timestamp(), reason };
    await updateSchedule(bus, name, (record = scheduleWatcher.emptyRecord(settings)) =>
      onTickDeadLetter(record, firing),
    );
  }
}
