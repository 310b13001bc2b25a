import { loadRun, type RunLoader, readRequestMarkers, type Transport } from "@tercet/bus";
import type { InboxItem } from "@tercet/contracts";
import { outlineOfInput, type Run, requestViewOf } from "@tercet/run";

/** Reads a page of the open requests of every run, or of the given runs. The oldest request comes first. */
export async function readInbox(
  bus: Transport,
  { limit = Infinity, cursor, runIds }: { limit?: number; cursor?: number; runIds?: Set<string> } = {},
  loadRunState: RunLoader = async (runId) => (await loadRun(bus, runId)).run,
): Promise<{ requests: InboxItem[]; next_cursor: number | null }> {
  const runs = new Map<string, Run | undefined>();
  const markers = [];
  let next_cursor: number | null = null;
  for await (const marker of readRequestMarkers(bus, cursor)) {
    if (runIds && !runIds.has(marker.run_id)) continue;
    if (markers.length === limit) {
      next_cursor = markers.at(-1)?.sequence ?? null;
      break;
    }
    markers.push(marker);
  }
  // The runs are read after the markers, so that each run's state already has the requests that its markers name.
  for (const { run_id } of markers) if (!runs.has(run_id)) runs.set(run_id, await loadRunState(run_id));

  const markedRequests = new Set(markers.map(({ run_id, request_id }) => `${run_id} ${request_id}`));
  const isWholeInbox = cursor === undefined && next_cursor === null;
  const requests = [...runs].flatMap(([run_id, run]) => {
    if (!run) return [];
    const about = { run_id, goal: run.goal.goal, input: outlineOfInput(run.goal.input) };
    return (
      run.requests
        // A request is in its run's log a moment before it has a marker. It is listed early only if there is a single page.
        .filter(({ id }) => isWholeInbox || markedRequests.has(`${run_id} ${id}`))
        .map((request) => ({ ...about, ...requestViewOf(run, request) }))
    );
  });
  return {
    requests: requests.sort((a, b) => Date.parse(a.raised_at) - Date.parse(b.raised_at)),
    next_cursor,
  };
}
