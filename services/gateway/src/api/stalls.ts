import { listWorkers, readCatalogue, type Transport } from "@tercet/bus";
import type { RunView } from "@tercet/contracts";
import { explainLackOfProgress, shouldBeProgressing } from "@tercet/run";
import type { QueuedRun } from "./schemas.ts";

/** Resolves to the reasons why a run is not moving although it should. `run` is undefined while its goal is queued. */
export async function readStalls(bus: Transport, run: RunView | undefined): Promise<string[]> {
  if (!shouldBeProgressing(run, new Date(bus.clock.now()))) return [];
  const [workers, catalogue] = await Promise.all([listWorkers(bus), readCatalogue(bus)]);
  return explainLackOfProgress(run, { workers, catalogue });
}

export async function readQueuedRun(bus: Transport, run_id: string): Promise<QueuedRun> {
  return { run_id, status: "queued", stalls: await readStalls(bus, undefined) };
}
