import { ScheduleRecord } from "@tercet/contracts";
import { follow } from "./following.ts";
import { FLEET } from "./hashed-blobs.ts";
import { openAll, send } from "./messages.ts";
import { subjects } from "./subjects.ts";
import { ConflictError, type Transport } from "./transport.ts";

async function load(bus: Transport, name: string) {
  const message = await bus.next(subjects.schedule(name), 0);
  const [record] = await openAll(bus, message ? [message] : [], ScheduleRecord);
  return { record, sequence: message?.sequence ?? 0 };
}

export async function readSchedule(bus: Transport, name: string): Promise<ScheduleRecord | undefined> {
  return (await load(bus, name)).record;
}

/** `change` is asked again if another writer was first. Giving back the same record writes nothing. */
export async function updateSchedule(
  bus: Transport,
  name: string,
  change: (record: ScheduleRecord | undefined) => ScheduleRecord | Promise<ScheduleRecord>,
): Promise<ScheduleRecord> {
  for (;;) {
    const { record, sequence } = await load(bus, name);
    const changed = await change(record);
    try {
      if (changed !== record)
        await send(bus, subjects.schedule(name), changed, { owner: FLEET, expectedSequence: sequence });
      return changed;
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
    }
  }
}

/** The record as it is, and then each time that it changes. */
export async function* followSchedule(bus: Transport, name: string, signal: AbortSignal) {
  for await (const message of follow(bus, subjects.schedule(name), 0, signal))
    yield* await openAll(bus, [message], ScheduleRecord);
}
