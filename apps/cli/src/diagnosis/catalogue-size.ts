import type { Tool } from "@tercet/contracts";

const LARGE_CATALOGUE_BYTES = 200_000;

/** This is not among the catalogue's own warnings, because the planner reads those as tools that it cannot use. */
export function findCatalogueSizeWarnings(tools: Tool[]): string[] {
  const bytes = JSON.stringify(tools.map(({ adapted, ...tool }) => ({ ...tool, ...adapted }))).length;
  if (bytes <= LARGE_CATALOGUE_BYTES) return [];
  return [
    `The tools take ${Math.round(bytes / 1000)} kB of each request of a step that does not name its own. The planner names them. In a plan that you write, give each step "tools".`,
  ];
}
