import {
  lastToken,
  type RunLoader,
  readMessages,
  readUpTo,
  runIdIn,
  scanMessages,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import { type Run, sleepingSteps } from "@tercet/run";

// Each open request and each open wait has a marker, so that they can be listed and counted without reading any log.

const MARKERS_AT_ONCE = 32;

/** An id is a letter and a number, which counts up within the run. */
export interface MarkerKind {
  subjectOf(runId: string, id: string): string;
  openIdsOf(run: Run): string[];
  countOpened(run: Run): number;
  isUnchanged(before: Run, run: Run): boolean;
}

export const MARKER_KINDS: MarkerKind[] = [
  {
    subjectOf: subjects.request,
    openIdsOf: ({ requests }) => requests.map(({ id }) => id),
    countOpened: ({ requests_raised }) => requests_raised,
    isUnchanged: (before, run) => before.requests === run.requests,
  },
  {
    subjectOf: subjects.wait,
    openIdsOf: (run) =>
      sleepingSteps(run).flatMap(({ progress }) => ("number" in progress ? [`w${progress.number}`] : [])),
    countOpened: ({ waits_started }) => waits_started,
    isUnchanged: (before, run) => before.steps === run.steps,
  },
];

/** Brings the markers from one state of a run to a later one. With no earlier state, it reads what is there. */
export async function updateOpenMarkers(bus: Transport, before: Run | undefined, run: Run): Promise<void> {
  for (const kind of MARKER_KINDS) {
    if (kind.countOpened(run) === 0 || (before && kind.isUnchanged(before, run))) continue;
    const subjectOf = (id: string) => kind.subjectOf(run.run_id, id);
    const marked = before
      ? kind.openIdsOf(before)
      : (await readMessages(bus, subjectOf("*"))).map(({ subject }) => lastToken(subject));

    const [open, wereMarked] = [new Set(kind.openIdsOf(run)), new Set(marked)];
    const opened = [...open].filter((id) => !wereMarked.has(id));
    await Promise.all(opened.map((id) => sendJson(bus, subjectOf(id), {}, { owner: run.run_id })));
    for (const id of marked.filter((id) => !open.has(id) && isClosed(kind, run, id))) {
      const marker = await bus.readNext(subjectOf(id), 0);
      if (marker) await bus.remove(marker.subject, marker.sequence);
    }
  }
}

/** An id that this state has not opened yet belongs to a later state, and is not closed. */
function isClosed(kind: MarkerKind, run: Run, id: string): boolean {
  return Number(id.slice(1)) <= kind.countOpened(run) && !kind.openIdsOf(run).includes(id);
}

/** Removes a marker that was stored only after its request or wait had closed. Gives the sequence to go on from. */
export async function removeLateMarkers(
  bus: Transport,
  load: RunLoader,
  kind: MarkerKind,
  after: number,
): Promise<number> {
  const markers = scanMessages(bus, kind.subjectOf("*", "*"), after)[Symbol.asyncIterator]();
  for (let cursor = after; ; ) {
    // A run is loaded after its markers are read, or its state might be older than they are.
    const page = await readUpTo(markers, MARKERS_AT_ONCE);
    await Promise.all(
      [...new Set(page.map(({ subject }) => runIdIn(subject)))].map(async (runId) => {
        const run = await load(runId);
        for (const { subject, sequence } of page)
          if (runIdIn(subject) === runId && (!run || isClosed(kind, run, lastToken(subject))))
            await bus.remove(subject, sequence);
      }),
    );
    cursor = page.at(-1)?.sequence ?? cursor;
    if (page.length < MARKERS_AT_ONCE) return cursor;
  }
}
