import {
  ConflictError,
  loadScheduleRecord,
  SHARED_BLOB_OWNER,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import type { ScheduleRecord } from "@tercet/contracts";

/** `change` is called again if another writer was first. If it returns the same record, nothing is written. */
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
