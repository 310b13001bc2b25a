import { readCatalogue, storeCatalogue } from "@tercet/bus";
import type { Chore, ServiceContext } from "@tercet/runtime";
import type { McpToolbox } from "./mcp-toolbox.ts";

/** Starts the servers that are down, and stores the catalogue when it has changed or the bus has lost it. */
export function keepToolsUp(toolbox: McpToolbox, { bus, log, signal }: ServiceContext): Chore {
  let stored: string | undefined;
  return {
    everyMs: 5_000,
    async run() {
      await toolbox.connect();
      // A start that was cut short says nothing about the servers.
      if (signal.aborted) return;
      const { catalogue } = toolbox;
      const current = JSON.stringify(catalogue);
      if (current === stored && (await readCatalogue(bus))) return;
      await storeCatalogue(bus, catalogue);
      stored = current;
      for (const problem of catalogue.problems) log.warn(problem);
    },
  };
}
