import { listWorkers, readCatalogues, type Transport } from "@tercet/bus";
import { type Catalogue, DEFAULT_SPECIALIST, type Presence } from "@tercet/contracts";

export interface FleetView {
  workers: Presence[];
  /** The tools of the default executor. */
  catalogue: Catalogue | undefined;
  /** The tools of each specialist, by the specialist's name. */
  catalogues: Record<string, Catalogue>;
}

export async function readFleet(bus: Transport): Promise<FleetView> {
  const [workers, catalogues] = await Promise.all([listWorkers(bus), readCatalogues(bus)]);
  return { workers, catalogue: catalogues[DEFAULT_SPECIALIST], catalogues };
}
