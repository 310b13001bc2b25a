import { sleep } from "@tercet/base";
import { ignoreBusError, type Peers, readCatalogue, storeCatalogue } from "@tercet/bus";
import type { Catalogue } from "@tercet/contracts";
import type { PeriodicJob, ServiceContext } from "@tercet/runtime";
import type { McpToolbox } from "./mcp-toolbox.ts";
import { mayHaveTool } from "./peer-tools.ts";

/** After this time an executor starts taking tasks, even if a tool server is still starting. */
const STARTUP_WAIT_MS = 5_000;

/**
 * Publishes the catalogue on the bus. Returns a periodic job that restarts the servers that are down and keeps the
 * published catalogue up to date.
 */
export async function startPublishingCatalogue(
  toolbox: McpToolbox,
  { specialists, peers }: { specialists: string[]; peers: Peers },
  { bus, log, signal }: ServiceContext,
): Promise<PeriodicJob> {
  let loggedCatalogue: string | undefined;
  /**
   * For each specialist, this executor's tools and the other executors' configs at the time when this
   * executor last stored a catalogue.
   */
  const situationAtLastStore = new Map<string, string>();

  /**
   * The planner is told of every tool that any executor has, because a step goes to an executor that has the
   * step's tools.
   */
  async function publishFor(specialist: string, ownCatalogue: Catalogue): Promise<void> {
    const otherExecutors = (await peers.list()).filter((peer) => peer.specialists?.includes(specialist));
    const storedCatalogue = await readCatalogue(bus, specialist);
    const toolsOfOthers = (storedCatalogue?.tools ?? []).filter(
      ({ name }) =>
        !ownCatalogue.tools.some((tool) => tool.name === name) &&
        otherExecutors.some((other) => mayHaveTool(other, name)),
    );
    const instructionsOfOthers = (storedCatalogue?.server_instructions ?? []).filter(
      ({ server, tools }) =>
        !ownCatalogue.server_instructions?.some((own) => own.server === server) &&
        toolsOfOthers.some(({ name }) => tools.includes(name)),
    );
    const mergedCatalogue = {
      ...ownCatalogue,
      tools: [...ownCatalogue.tools, ...toolsOfOthers],
      server_instructions: [...(ownCatalogue.server_instructions ?? []), ...instructionsOfOthers],
    };

    const situation = JSON.stringify([
      ownCatalogue,
      [...new Set(otherExecutors.map(({ config_hash }) => config_hash))].sort(),
    ]);
    // The bus may have lost the catalogue, or may hold the catalogue of an executor that died while starting.
    const isUpToDate =
      storedCatalogue?.starting === false && namesIn(storedCatalogue) === namesIn(mergedCatalogue);
    if (!isUpToDate || situation !== situationAtLastStore.get(specialist))
      await storeCatalogue(bus, mergedCatalogue, specialist);
    situationAtLastStore.set(specialist, situation);
  }

  async function publish(): Promise<void> {
    // If the service is stopping, its tries to connect were cut short, and say nothing about the servers.
    if (signal.aborted) return;
    const { catalogue } = toolbox;
    for (const specialist of specialists) await publishFor(specialist, catalogue);
    const catalogueJson = JSON.stringify(catalogue);
    if (catalogueJson === loggedCatalogue) return;
    loggedCatalogue = catalogueJson;
    for (const problem of [...catalogue.problems, ...catalogue.warnings]) log.warn(problem);
  }

  await Promise.race([toolbox.whenStarted, sleep(STARTUP_WAIT_MS, signal)]);
  await publish().catch(ignoreBusError);
  return { everyMs: 5_000, run: () => toolbox.connectAndListTools().then(publish) };
}

const namesIn = ({ tools }: Catalogue) =>
  tools
    .map(({ name }) => name)
    .sort()
    .join();
