import type { Transport } from "@tercet/bus";
import { DEFAULT_SPECIALIST, type Goal, type TaskActivity } from "@tercet/contracts";
import {
  blueprintNameOf,
  explainLackOfProgress,
  pendingWorkOf,
  type Run,
  shouldBeProgressing,
} from "@tercet/run";
import type { BusCache } from "../bus-cache.ts";
import { type FleetReport, readFleetReport } from "./fleet-report.ts";
import type { QueuedRun } from "./schemas.ts";

/** The reasons why a run is not moving although it should. `run` is undefined while its goal is queued. */
function stallsOf(run: Run | undefined, { workers, catalogues, now }: FleetReport): string[] {
  const work = run && pendingWorkOf(run);
  if (!shouldBeProgressing(work, now)) return [];
  return [...new Set(explainLackOfProgress(work, { workers, catalogue: catalogues[DEFAULT_SPECIALIST] }))];
}

/** A task that has waited this long, while its role's workers wait for a model, is taken to be waiting for that model. */
const HELD_UP_AFTER_MS = 5_000;

/** Like `stallsOf`, but a worker that waits for one model is not given as a reason for the runs that use another. */
export async function readStalls(
  run: Run | undefined,
  fleet: FleetReport,
  { readActivity }: BusCache,
): Promise<string[]> {
  if (!run || run.ending || !fleet.workers.some(({ waiting_for_model }) => waiting_for_model))
    return stallsOf(run, fleet);
  const isHeldUp = ({ state, since }: TaskActivity) =>
    state === "backing_off" ||
    (state !== "calling_tool" && fleet.now.getTime() - Date.parse(since) > HELD_UP_AFTER_MS);
  const roles = new Set<string>((await readActivity(run)).tasks.filter(isHeldUp).map(({ role }) => role));
  const workers = fleet.workers.map((worker) =>
    roles.has(worker.service) ? worker : { ...worker, waiting_for_model: undefined },
  );
  return stallsOf(run, { ...fleet, workers });
}

/** Describes a goal that no orchestrator has taken yet. */
export async function describeQueuedRun(
  bus: Transport,
  run_id: string,
  goal: Pick<Goal, "goal" | "input" | "blueprint" | "scope">,
): Promise<QueuedRun> {
  return {
    run_id,
    status: "queued",
    goal: goal.goal,
    input: goal.input ?? null,
    blueprint: blueprintNameOf(goal),
    scope: goal.scope ?? null,
    stalls: stallsOf(undefined, await readFleetReport(bus)),
  };
}
