import { loadRun, markers, type Transport } from "@tercet/bus";
import { type RequestView, requestViewOf } from "@tercet/contracts";

export interface InboxItem extends RequestView {
  run_id: string;
  goal: string;
}

export async function readInbox(bus: Transport): Promise<InboxItem[]> {
  const runIds = new Set<string>();
  for await (const { run_id, has_requests } of markers(bus)) if (has_requests) runIds.add(run_id);

  const items: InboxItem[] = [];
  for (const run_id of runIds) {
    const { run } = await loadRun(bus, run_id);
    items.push(
      ...(run?.requests.map((request) => ({ run_id, goal: run.goal.goal, ...requestViewOf(run, request) })) ??
        []),
    );
  }
  return items.sort((a, b) => Date.parse(a.raised_at) - Date.parse(b.raised_at));
}
