import { ignoreBusError, type Peers, pause, readCatalogue, storeCatalogue } from "@tercet/bus";
import type { Catalogue } from "@tercet/contracts";
import type { Chore, ServiceContext } from "@tercet/runtime";
import { mayHave } from "../better-peer.ts";
import type { McpToolbox } from "./mcp-toolbox.ts";

/** After this an executor takes work, though a server is still starting. */
const START_PATIENCE_MS = 5_000;

/** Stores the catalogue, and gives a chore that starts the servers that are down and keeps it true. */
export async function keepToolsUp(
  toolbox: McpToolbox,
  { specialists, peers }: { specialists: string[]; peers: Peers },
  { bus, log, signal }: ServiceContext,
): Promise<Chore> {
  let logged: string | undefined;
  /** By specialist: the tools and the others' configs as they were when this executor last stored a catalogue. */
  const storedWith = new Map<string, string>();

  /** The planner is told of every tool that some executor has, since a step goes to the one that has its tools. */
  async function publishFor(specialist: string, own: Catalogue): Promise<void> {
    const others = (await peers.list()).filter((peer) => peer.specialists?.includes(specialist));
    const onBus = await readCatalogue(bus, specialist);
    const theirs = (onBus?.tools ?? []).filter(
      ({ name }) =>
        !own.tools.some((tool) => tool.name === name) && others.some((other) => mayHave(other, name)),
    );
    const merged = { ...own, tools: [...own.tools, ...theirs] };

    const situation = JSON.stringify([
      own,
      [...new Set(others.map(({ config_hash }) => config_hash))].sort(),
    ]);
    // The bus may have lost it, or hold that of an executor that died while starting.
    const isTrue = onBus?.starting === false && namesIn(onBus) === namesIn(merged);
    if (!isTrue || situation !== storedWith.get(specialist)) await storeCatalogue(bus, merged, specialist);
    storedWith.set(specialist, situation);
  }

  async function publish(): Promise<void> {
    // A start that was cut short says nothing about the servers.
    if (signal.aborted) return;
    const { catalogue } = toolbox;
    for (const specialist of specialists) await publishFor(specialist, catalogue);
    const current = JSON.stringify(catalogue);
    if (current === logged) return;
    logged = current;
    for (const problem of [...catalogue.problems, ...catalogue.warnings]) log.warn(problem);
  }

  await Promise.race([toolbox.started, pause(START_PATIENCE_MS, signal)]);
  await publish().catch(ignoreBusError);
  return { everyMs: 5_000, run: () => toolbox.refresh().then(publish) };
}

const namesIn = ({ tools }: Catalogue) =>
  tools
    .map(({ name }) => name)
    .sort()
    .join();
