import { forgetEntry, readMemory, scopeToken, subjects, type Transport } from "@tercet/bus";
import { check, type MemoryEntry, Name, orThrow } from "@tercet/contracts";
import * as z from "zod";

/** What is left out matches all. */
export interface MemoryFilter {
  id?: string;
  blueprint?: string;
  scope?: string;
}

const Tokens = z.object({ id: Name.optional(), blueprint: Name.optional() });

/** The most recently learned or used first. */
export async function findEntries(bus: Transport, filter: MemoryFilter): Promise<MemoryEntry[]> {
  const { id = "*", blueprint = "*" } = orThrow(check(Tokens, filter), "The filter");
  const scope = filter.scope === undefined ? "*" : scopeToken(filter.scope);
  return (await readMemory(bus, subjects.memory(blueprint, scope, id))).map(({ entry }) => entry).reverse();
}

export async function forgetEntries(bus: Transport, filter: MemoryFilter): Promise<MemoryEntry[]> {
  const entries = await findEntries(bus, filter);
  for (const entry of entries) await forgetEntry(bus, entry);
  return entries;
}
