import { sleep } from "@tercet/base";
import { readCatalogue } from "@tercet/bus";
import { type Catalogue, DEFAULT_SPECIALIST, type PlanTask, type Tool } from "@tercet/contracts";
import { availableTools, isWorkspaceTool } from "@tercet/run";
import type { TaskContext } from "@tercet/runtime";

const CATALOGUE_POLL_MS = 250;

/** The tools that each of a run's executors offers, by the name of its specialist. */
export type CataloguesBySpecialist = Map<string, Catalogue>;

/** Each tool that some executor has, once. */
export function toolsIn(catalogues: CataloguesBySpecialist): Tool[] {
  const tools = [...catalogues.values()].flatMap((catalogue) => catalogue.tools);
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()];
}

/** With more tools than this, their definitions would cost more on each turn than all the rest of a step. */
const MOST_TOOLS_TO_OFFER_WHOLE = 60;

/** The planner is then shown only a line about each tool, and names the tools of each step. */
export const isLarge = (catalogues: CataloguesBySpecialist) =>
  toolsIn(catalogues).filter(({ name }) => !isWorkspaceTool(name)).length > MOST_TOOLS_TO_OFFER_WHOLE;

export async function waitForAllowedCatalogues(
  { terms, workspace }: PlanTask,
  context: TaskContext,
): Promise<CataloguesBySpecialist> {
  const catalogues: CataloguesBySpecialist = new Map();
  for (const [name, tools] of Object.entries(terms.executors)) {
    const catalogue = await waitForCatalogue(name, context);
    const offer = { policy: tools, access: workspace?.access };
    const browserProblems = (workspace && tools.browser && catalogue.browser_problem) || [];
    const warnings = catalogue.warnings.concat(browserProblems);
    catalogues.set(name, { ...catalogue, warnings, tools: availableTools(catalogue.tools, offer) });
  }
  return catalogues;
}

/**
 * If a specialist has never started, it is assumed to have the default executor's tools. Planning then goes
 * ahead, and only that specialist's steps wait.
 */
async function waitForCatalogue(specialist: string, { bus, log, signal }: TaskContext): Promise<Catalogue> {
  for (let polls = 0; ; polls++) {
    const catalogue =
      (await readCatalogue(bus, specialist)) ?? (await readCatalogue(bus, DEFAULT_SPECIALIST));
    if (catalogue && !catalogue.starting) return catalogue;
    if (polls === 0) log.warn("Planning waits until an executor has published its tools");
    await sleep(CATALOGUE_POLL_MS, signal);
    signal.throwIfAborted();
  }
}
