import { indexFiltersOf, type StoredMessage, scanMessages, subjects, type Transport } from "@tercet/bus";

export type Address = Pick<StoredMessage, "subject" | "sequence">;

/** Where a run's records are, by kind, apart from its log and its blobs. */
export const recordFiltersOf = (runId: string) => ({
  journals: [subjects.journalsOf(runId)],
  stops: [subjects.stop(runId)],
  markers: [
    subjects.due(runId),
    subjects.request(runId, "*"),
    subjects.wait(runId, "*"),
    subjects.queued(runId, "*"),
    subjects.working(runId, "*"),
  ],
  index_rows: indexFiltersOf(runId),
  results: [subjects.result("*", runId)],
});

export async function listAddresses(bus: Transport, filters: string[]): Promise<Address[]> {
  const addresses: Address[] = [];
  for (const filter of filters)
    for await (const { subject, sequence } of scanMessages(bus, filter))
      addresses.push({ subject, sequence });
  return addresses;
}

export async function removeAll(bus: Transport, addresses: Address[]): Promise<void> {
  for (const { subject, sequence } of addresses) await bus.remove(subject, sequence);
}
