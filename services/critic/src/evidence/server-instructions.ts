import { readCatalogues, type Transport } from "@tercet/bus";
import { isWorkspaceTool, serverInstructionsOf } from "@tercet/run";

/**
 * What the servers of these calls say about their tools. A server may state only there that its amounts are in cents,
 * and a critic that did not know it would reject the right call and accept a wrong one.
 */
export async function loadServerInstructions(bus: Transport, calls: { tool: string }[]) {
  const called = new Set(calls.map(({ tool }) => tool).filter((tool) => !isWorkspaceTool(tool)));
  if (called.size === 0) return [];
  return serverInstructionsOf(
    Object.values(await readCatalogues(bus)).map((catalogue) => ({
      ...catalogue,
      tools: catalogue.tools.filter(({ name }) => called.has(name)),
    })),
  );
}
