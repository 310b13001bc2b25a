import { MAX_TOOL_NAME_LENGTH, READ_MORE, sha256 } from "@tercet/contracts";

const HASH_LENGTH = 6;

interface Origin {
  server: string;
  tool: string;
}

export const ownName = ({ server, tool }: Origin) => `${server}__${tool}`;

/**
 * Gives each tool a name that the model's API takes and no other has. One that needs no change keeps its own. The
 * names do not depend on the order of the lists, so every executor gives the same ones.
 */
export function namer(all: Origin[]): (origin: Origin) => string {
  const plain = (origin: Origin) => ownName(origin).replace(/[^\w-]/g, "_");
  const claims = new Map<string, Origin[]>();
  for (const origin of all) claims.set(plain(origin), [...(claims.get(plain(origin)) ?? []), origin]);

  return (origin) => {
    const name = plain(origin);
    const rivals = (claims.get(name) ?? []).filter(
      ({ server, tool }) => server !== origin.server || tool !== origin.tool,
    );
    const wins = rivals.every((rival) => ownName(origin) === name && ownName(rival) !== name);
    if (wins && name.length <= MAX_TOOL_NAME_LENGTH && name !== READ_MORE) return name;
    const hash = sha256(JSON.stringify([origin.server, origin.tool])).slice(0, HASH_LENGTH);
    return `${name.slice(0, MAX_TOOL_NAME_LENGTH - HASH_LENGTH - 1)}_${hash}`;
  };
}
