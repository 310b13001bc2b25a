import type { Run } from "@tercet/contracts";
import { send } from "./messages.ts";
import { read, scan } from "./reading.ts";
import { type LoadedRun, loadRun } from "./run-log.ts";
import { lastToken, subjects } from "./subjects.ts";
import type { Transport } from "./transport.ts";

/** Each open request has a marker, so that requests can be counted and found without reading every log. */

export async function runsWithRequests(bus: Transport): Promise<Set<string>> {
  const runIds = new Set<string>();
  for await (const { subject } of scan(bus, subjects.request("*", "*")))
    runIds.add(subject.split(".")[1] ?? "");
  return runIds;
}

/** Brings the markers from one state of a run to a later one. With no earlier state, it reads what is there. */
export async function markRequests(
  bus: Transport,
  before: Run | undefined,
  { run, sequence }: LoadedRun,
): Promise<void> {
  if (!run || run.requests_raised === 0) return;
  const subjectOf = (id: string) => subjects.request(run.run_id, id);
  const marked =
    before?.requests.map(({ id }) => id) ??
    (await read(bus, subjectOf("*"))).map(({ subject }) => lastToken(subject));
  const open = run.requests.map(({ id }) => id);
  // Ids count up, so one beyond these belongs to a later state than this.
  const closed = marked.filter((id) => !open.includes(id) && Number(id.slice(1)) <= run.requests_raised);
  const raised = open.filter((id) => !marked.includes(id));

  await Promise.all(raised.map((id) => send(bus, subjectOf(id), {}, { owner: run.run_id })));
  for (const id of closed) {
    const marker = await bus.next(subjectOf(id), 0);
    if (marker) await bus.remove(marker.subject, marker.sequence);
  }
  // Another orchestrator may have closed one before its marker was there to remove.
  if (raised.length > 0 && (await bus.next(subjects.events(run.run_id), sequence))) {
    await markRequests(bus, undefined, await loadRun(bus, run.run_id, { run, sequence }));
  }
}
