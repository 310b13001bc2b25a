import type { Catalogue } from "@tercet/contracts";

/** The instructions of the servers that still have a tool in one of these catalogues, once for each server. */
export function serverInstructionsOf(catalogues: Catalogue[]): { server: string; text: string }[] {
  const texts = catalogues.flatMap(({ tools, server_instructions = [] }) => {
    const offered = new Set(tools.map(({ name }) => name));
    return server_instructions
      .filter((instructions) => instructions.tools.some((name) => offered.has(name)))
      .map(({ server, text }) => [server, text] as const);
  });
  return [...new Map(texts)].map(([server, text]) => ({ server, text }));
}
