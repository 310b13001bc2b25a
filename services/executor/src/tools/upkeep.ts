import { ignoreBusError, pause, readCatalogue, storeCatalogue } from "@tercet/bus";
import type { Chore, ServiceContext } from "@tercet/runtime";
import type { McpToolbox } from "./mcp-toolbox.ts";

/** After this an executor takes work, though a server is still starting. */
const START_PATIENCE_MS = 5_000;

/** Stores the catalogue, and gives a chore that starts the servers that are down and keeps it true. */
export async function keepToolsUp(
  toolbox: McpToolbox,
  specialists: string[],
  { bus, log, signal }: ServiceContext,
): Promise<Chore> {
  let stored: string | undefined;

  async function publish(): Promise<void> {
    // A start that was cut short says nothing about the servers.
    if (signal.aborted) return;
    const { catalogue } = toolbox;
    const current = JSON.stringify(catalogue);
    // The bus may have lost it, or hold that of an executor that died while starting.
    for (const name of specialists) {
      if (current !== stored || (await readCatalogue(bus, name))?.starting !== false)
        await storeCatalogue(bus, catalogue, name);
    }
    if (current === stored) return;
    stored = current;
    for (const problem of [...catalogue.problems, ...catalogue.warnings]) log.warn(problem);
  }

  await Promise.race([toolbox.started, pause(START_PATIENCE_MS, signal)]);
  await publish().catch(ignoreBusError);
  return { everyMs: 5_000, run: () => toolbox.refresh().then(publish) };
}
