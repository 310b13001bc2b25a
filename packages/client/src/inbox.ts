import { loadRun, runsWithRequests, type Transport } from "@tercet/bus";
import { type RequestView, requestViewOf } from "@tercet/contracts";

export interface InboxItem extends RequestView {
  run_id: string;
  goal: string;
}

export async function readInbox(bus: Transport): Promise<InboxItem[]> {
  const items: InboxItem[] = [];
  for (const run_id of await runsWithRequests(bus)) {
    const { run } = await loadRun(bus, run_id);
    items.push(
      ...(run?.requests.map((request) => ({ run_id, goal: run.goal.goal, ...requestViewOf(run, request) })) ??
        []),
    );
  }
  return items.sort((a, b) => Date.parse(a.raised_at) - Date.parse(b.raised_at));
}
