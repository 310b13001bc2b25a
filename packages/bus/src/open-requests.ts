import type { Run } from "@tercet/contracts";
import { send } from "./messages.ts";
import { read, scan } from "./reading.ts";
import { loadRun } from "./run-log.ts";
import { lastToken, subjects } from "./subjects.ts";
import type { Transport } from "./transport.ts";

/** Each open request has a marker, so that requests can be counted and found without reading every log. */

export async function runsWithRequests(bus: Transport): Promise<Set<string>> {
  const runIds = new Set<string>();
  for await (const { subject } of scan(bus, subjects.request("*", "*"))) runIds.add(runIdIn(subject));
  return runIds;
}

/** Brings the markers from one state of a run to a later one. With no earlier state, it reads what is there. */
export async function markRequests(bus: Transport, before: Run | undefined, run: Run): Promise<void> {
  if (run.requests_raised === 0) return;
  const subjectOf = (id: string) => subjects.request(run.run_id, id);
  const marked =
    before?.requests.map(({ id }) => id) ??
    (await read(bus, subjectOf("*"))).map(({ subject }) => lastToken(subject));
  const open = run.requests.map(({ id }) => id);

  const raised = open.filter((id) => !marked.includes(id));
  await Promise.all(raised.map((id) => send(bus, subjectOf(id), {}, { owner: run.run_id })));
  for (const id of marked.filter((id) => isClosed(run, id))) {
    const marker = await bus.next(subjectOf(id), 0);
    if (marker) await bus.remove(marker.subject, marker.sequence);
  }
}

/** Ids count up, so one beyond those raised belongs to a later state than this. */
function isClosed({ requests, requests_raised }: Run, requestId: string): boolean {
  return Number(requestId.slice(1)) <= requests_raised && !requests.some(({ id }) => id === requestId);
}

/** Removes a marker that was stored only after its request had closed. Gives the sequence to go on from. */
export async function removeLateMarkers(bus: Transport, after: number): Promise<number> {
  const markers = await read(bus, subjects.request("*", "*"), after);
  const runs = new Map<string, Run | undefined>();
  for (const { subject, sequence } of markers) {
    if (!runs.has(runIdIn(subject))) runs.set(runIdIn(subject), (await loadRun(bus, runIdIn(subject))).run);
    const run = runs.get(runIdIn(subject));
    if (!run || isClosed(run, lastToken(subject))) await bus.remove(subject, sequence);
  }
  return markers.at(-1)?.sequence ?? after;
}

function runIdIn(subject: string): string {
  return subject.split(".")[1] ?? "";
}
