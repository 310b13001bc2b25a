import { sha256 } from "@tercet/base";
import { EXECUTOR_TOOLS, MAX_TOOL_NAME_LENGTH } from "@tercet/contracts";

const HASH_LENGTH = 6;

export interface ToolOrigin {
  server: string;
  tool: string;
}

export const originalNameOf = ({ server, tool }: ToolOrigin) => `${server}__${tool}`;

/**
 * Returns a function that gives each tool a unique name that the model's API accepts. A name that needs no
 * change is kept. The names do not depend on the order of the lists, so every executor gives the same names.
 */
export function createToolNamer(origins: ToolOrigin[]): (origin: ToolOrigin) => string {
  const sanitisedNameOf = (origin: ToolOrigin) => originalNameOf(origin).replace(/[^\w-]/g, "_");
  const originsByName = new Map<string, ToolOrigin[]>();
  for (const origin of origins)
    originsByName.set(sanitisedNameOf(origin), [
      ...(originsByName.get(sanitisedNameOf(origin)) ?? []),
      origin,
    ]);

  return (origin) => {
    const name = sanitisedNameOf(origin);
    const clashingOrigins = (originsByName.get(name) ?? []).filter(
      ({ server, tool }) => server !== origin.server || tool !== origin.tool,
    );
    const keepsName = clashingOrigins.every(
      (other) => originalNameOf(origin) === name && originalNameOf(other) !== name,
    );
    if (keepsName && name.length <= MAX_TOOL_NAME_LENGTH && !EXECUTOR_TOOLS.includes(name)) return name;
    const hash = sha256(JSON.stringify([origin.server, origin.tool])).slice(0, HASH_LENGTH);
    return `${name.slice(0, MAX_TOOL_NAME_LENGTH - HASH_LENGTH - 1)}_${hash}`;
  };
}
