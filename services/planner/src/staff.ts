import { pause, readCatalogue } from "@tercet/bus";
import { type Catalogue, DEFAULT_SPECIALIST, type PlanTask, toolsOnOffer } from "@tercet/contracts";
import type { TaskContext } from "@tercet/runtime";

const CATALOGUE_POLL_MS = 250;

/** What each executor of a run can do, by specialist. */
export type Staff = Map<string, Catalogue>;

export async function readStaff({ terms, workspace }: PlanTask, context: TaskContext): Promise<Staff> {
  const staff: Staff = new Map();
  for (const [name, tools] of Object.entries(terms.executors)) {
    const catalogue = await awaitCatalogue(name, context);
    const offer = { terms: tools, access: workspace?.access };
    staff.set(name, { ...catalogue, tools: toolsOnOffer(catalogue.tools, offer) });
  }
  return staff;
}

/** A specialist that has never started is taken to have the default executor's tools, and holds up only its own steps. */
async function awaitCatalogue(specialist: string, { bus, log, signal }: TaskContext): Promise<Catalogue> {
  for (let polls = 0; ; polls++) {
    const catalogue =
      (await readCatalogue(bus, specialist)) ?? (await readCatalogue(bus, DEFAULT_SPECIALIST));
    if (catalogue && !catalogue.starting) return catalogue;
    if (polls === 0) log.warn("Planning waits until an executor has published its tools");
    await pause(CATALOGUE_POLL_MS, signal);
    signal.throwIfAborted();
  }
}
