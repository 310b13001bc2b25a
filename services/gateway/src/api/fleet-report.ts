import { listWorkers, readCatalogues, type Transport } from "@tercet/bus";
import type { Catalogue, DownServer, Presence } from "@tercet/contracts";
import { findDownServers, type Run, specialistsOf, toolPolicyOf } from "@tercet/run";

/** What the services say of themselves at one moment. It explains any number of runs. */
export interface FleetReport {
  workers: Presence[];
  catalogues: Record<string, Catalogue>;
  now: Date;
}

export async function readFleetReport(bus: Transport): Promise<FleetReport> {
  const [workers, catalogues] = await Promise.all([listWorkers(bus), readCatalogues(bus)]);
  return { workers, catalogues, now: new Date(bus.clock.now()) };
}

/** A catalogue outlasts its executors, and then says nothing of the present. */
export function liveCataloguesIn({ workers, catalogues }: FleetReport): Map<string, Catalogue> {
  const served = new Set(workers.flatMap(({ specialists = [] }) => specialists));
  return new Map(Object.entries(catalogues).filter(([specialist]) => served.has(specialist)));
}

export function downServersOf({ blueprint, ending }: Run, fleet: FleetReport): DownServer[] {
  const catalogues = liveCataloguesIn(fleet);
  const specialists = ending ? [] : specialistsOf(blueprint);
  return findDownServers(
    specialists.map((name) => ({ catalogue: catalogues.get(name), policy: toolPolicyOf(blueprint, name) })),
  );
}
