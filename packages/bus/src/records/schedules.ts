import { ScheduleRecord } from "@tercet/contracts";
import { followMessages } from "../messages/following.ts";
import { openMessages } from "../messages/messages.ts";
import { subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";

export async function loadScheduleRecord(bus: Transport, name: string) {
  const message = await bus.readNext(subjects.schedule(name), 0);
  const [record] = await openMessages(bus, message ? [message] : [], ScheduleRecord);
  return { record, sequence: message?.sequence ?? 0 };
}

export async function readSchedule(bus: Transport, name: string): Promise<ScheduleRecord | undefined> {
  return (await loadScheduleRecord(bus, name)).record;
}

/** The record as it is, and then each time that it changes. */
export async function* followSchedule(bus: Transport, name: string, signal: AbortSignal) {
  for await (const message of followMessages(bus, subjects.schedule(name), 0, signal))
    yield* await openMessages(bus, [message], ScheduleRecord);
}
