import {
  lastToken,
  loadRun,
  readMessages,
  readRequestMarkers,
  readUpTo,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import type { Run } from "@tercet/run";

const MARKERS_AT_ONCE = 32;

/** Brings the markers from one state of a run to a later one. With no earlier state, it reads what is there. */
export async function updateRequestMarkers(bus: Transport, before: Run | undefined, run: Run): Promise<void> {
  if (run.requests_raised === 0) return;
  const subjectOf = (id: string) => subjects.request(run.run_id, id);
  const marked =
    before?.requests.map(({ id }) => id) ??
    (await readMessages(bus, subjectOf("*"))).map(({ subject }) => lastToken(subject));
  const open = run.requests.map(({ id }) => id);

  const raised = open.filter((id) => !marked.includes(id));
  await Promise.all(raised.map((id) => sendJson(bus, subjectOf(id), {}, { owner: run.run_id })));
  for (const id of marked.filter((id) => isClosed(run, id))) {
    const marker = await bus.readNext(subjectOf(id), 0);
    if (marker) await bus.remove(marker.subject, marker.sequence);
  }
}

/** Request ids count up, so an id that this state has not raised yet belongs to a later state, and is not closed. */
function isClosed({ requests, requests_raised }: Run, requestId: string): boolean {
  return Number(requestId.slice(1)) <= requests_raised && !requests.some(({ id }) => id === requestId);
}

/** Removes a marker that was stored only after its request had closed. Gives the sequence to go on from. */
export async function removeLateRequestMarkers(bus: Transport, after: number): Promise<number> {
  const markers = readRequestMarkers(bus, after);
  for (let cursor = after; ; ) {
    // A run is loaded after its markers are read, or its state might be older than they are.
    const page = await readUpTo(markers, MARKERS_AT_ONCE);
    await Promise.all(
      [...new Set(page.map(({ run_id }) => run_id))].map(async (runId) => {
        const { run } = await loadRun(bus, runId);
        for (const { run_id, request_id, sequence } of page)
          if (run_id === runId && (!run || isClosed(run, request_id)))
            await bus.remove(subjects.request(run_id, request_id), sequence);
      }),
    );
    cursor = page.at(-1)?.sequence ?? cursor;
    if (page.length < MARKERS_AT_ONCE) return cursor;
  }
}
