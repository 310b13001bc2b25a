import { InputError } from "@tercet/base";
import {
  getBlob,
  type JournalAddress,
  OutputReader,
  readCatalogues,
  readJournal,
  readLog,
  type Transport,
} from "@tercet/bus";
import { FORMAT_VERSION, type JournalEntry, type Recording } from "@tercet/contracts";
import { checkpointsIn, fileChangesOf, ROLE_OF_TASK, type Run, storedOutputsIn } from "@tercet/run";
import { readManifest } from "@tercet/workspace";

/** A recording is read as one string, which can hold about 500 MB, and base64 makes its blobs a third larger. */
const MAX_BLOB_BYTES = 256 * 2 ** 20;

export async function readRunAsRecording(bus: Transport, run: Run): Promise<Recording> {
  const { run_id } = run;
  // The log is read before the journals, so that the journals have everything that the log refers to.
  const log = await new OutputReader(bus.blobs, MAX_BLOB_BYTES / 4).fillIn(await readLog(bus, run_id));
  if (storedOutputsIn(log).length > 0)
    throw new InputError("The run's outputs are over the limit of 64 MiB for a recording.");
  const tasks = log.flatMap(({ events }) =>
    events.flatMap((event) => (event.type === "task_issued" ? [event.task] : [])),
  );
  const attempts = [...run.replaced_steps, ...run.steps].flatMap((state) => state.attempts);
  const addresses: JournalAddress[] = [
    ...tasks.map(({ kind, attempt_id }) => ({ run_id, role: ROLE_OF_TASK[kind], attempt_id })),
    ...attempts
      .flatMap(({ writes }) => writes)
      .map((write) => ({
        run_id: write.run_id ?? run_id,
        role: "executor" as const,
        attempt_id: write.attempt_id,
      })),
  ];
  const journals: Recording["journals"] = [];
  for (const address of new Map(addresses.map((address) => [JSON.stringify(address), address])).values())
    journals.push({ ...address, entries: (await readJournal(bus, address)).map(withoutWorkerName) });

  const changes = [
    ...run.landed_changes,
    ...attempts.flatMap((attempt) => fileChangesOf(attempt) ?? []),
    ...journals.flatMap((journal) => (journal.run_id === run_id ? checkpointsIn(journal.entries) : [])),
  ];
  const snapshots = [run.goal.workspace?.snapshot, ...changes.flatMap(({ from, to }) => [from, to])];
  const blobs = await readSnapshots(bus, new Set(snapshots.filter((id) => id !== undefined)));
  return {
    tercet_recording: FORMAT_VERSION,
    run_id,
    log,
    journals,
    catalogues: await readCatalogues(bus),
    blobs,
  };
}

const withoutWorkerName = (entry: JournalEntry) =>
  entry.type === "claim" ? { ...entry, worker: "" } : entry;

async function readSnapshots({ blobs }: Transport, ids: Set<string>): Promise<Record<string, string>> {
  const base64ByName: Record<string, string> = {};
  let totalBytes = 0;
  for (const id of ids) {
    const { parent, pack } = await readManifest(blobs, id);
    if (parent) ids.add(parent);
    for (const name of [id, ...pack]) {
      const data = await getBlob(blobs, name);
      totalBytes += data.length;
      if (totalBytes > MAX_BLOB_BYTES)
        throw new InputError("The run's workspace is over the limit of 256 MiB for a recording.");
      base64ByName[name] = Buffer.from(data).toString("base64");
    }
  }
  return base64ByName;
}
