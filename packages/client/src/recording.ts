import {
  getBlob,
  type JournalAddress,
  readCatalogues,
  readJournal,
  readLog,
  type Transport,
} from "@tercet/bus";
import {
  checkpointsIn,
  FORMAT_VERSION,
  InputError,
  type JournalEntry,
  type Recording,
  ROLE_OF,
  type Run,
} from "@tercet/contracts";
import { readManifest } from "@tercet/workspace";

/** A file is read as one string, which can hold about 500 MB. */
const MAX_BLOB_BYTES = 256 * 2 ** 20;

export async function recordRun(bus: Transport, run: Run): Promise<Recording> {
  const { run_id } = run;
  // Before the journals, which then have all that the log speaks of.
  const log = await readLog(bus, run_id);
  const tasks = log.flatMap(({ events }) =>
    events.flatMap((event) => (event.type === "task_issued" ? [event.task] : [])),
  );
  const attempts = [...run.replaced, ...run.steps].flatMap((state) => state.attempts);
  const addresses: JournalAddress[] = [
    ...tasks.map(({ kind, attempt_id }) => ({ run_id, role: ROLE_OF[kind], attempt_id })),
    ...attempts
      .flatMap(({ writes }) => writes)
      .map((write) => ({
        run_id: write.run_id ?? run_id,
        role: "executor" as const,
        attempt_id: write.attempt_id,
      })),
  ];
  const journals: Recording["journals"] = [];
  for (const address of new Map(addresses.map((one) => [JSON.stringify(one), one])).values())
    journals.push({ ...address, entries: (await readJournal(bus, address)).map(withoutHost) });

  const changes = [
    ...run.landed,
    ...attempts.flatMap(({ result }) => result?.files ?? []),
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

const withoutHost = (entry: JournalEntry) => (entry.type === "claim" ? { ...entry, worker: "" } : entry);

async function readSnapshots({ blobs }: Transport, ids: Set<string>): Promise<Record<string, string>> {
  const found: Record<string, string> = {};
  let bytes = 0;
  for (const id of ids) {
    const { parent, pack } = await readManifest(blobs, id);
    if (parent) ids.add(parent);
    for (const name of [id, ...pack]) {
      const data = await getBlob(blobs, name);
      bytes += data.length;
      if (bytes > MAX_BLOB_BYTES)
        throw new InputError("The run's workspace is over the limit of 256 MiB for a recording.");
      found[name] = Buffer.from(data).toString("base64");
    }
  }
  return found;
}
