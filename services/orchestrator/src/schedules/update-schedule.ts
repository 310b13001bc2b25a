import {
  ConflictError,
  loadScheduleRecord,
  SHARED_BLOB_OWNER,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import type { ScheduleRecord } from "@tercet/contracts";

/** `change` is asked again if another writer was first. Giving back the same record writes nothing. */
export async function updateSchedule(
  bus: Transport,
  name: string,
  change: (record: ScheduleRecord | undefined) => ScheduleRecord | Promise<ScheduleRecord>,
): Promise<ScheduleRecord> {
  for (;;) {
    const { record, sequence } = await loadScheduleRecord(bus, name);
    const changed = await change(record);
    try {
      if (changed !== record)
        await sendJson(bus, subjects.schedule(name), changed, {
          owner: SHARED_BLOB_OWNER,
          expectedSequence: sequence,
        });
      return changed;
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
    }
  }
}
