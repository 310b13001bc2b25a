import { check, valueOrThrow } from "@tercet/base";
import { readMemory, removeMemoryEntry, scopeToken, subjects, type Transport } from "@tercet/bus";
import { type MemoryEntry, Name } from "@tercet/contracts";
import * as z from "zod";

/** A field that is left out matches every entry. */
export interface MemoryFilter {
  id?: string;
  blueprint?: string;
  scope?: string;
}

const FilterNames = z.object({ id: Name.optional(), blueprint: Name.optional() });

/** The entry that was most recently learned or used comes first. */
export async function listMemoryEntries(bus: Transport, filter: MemoryFilter): Promise<MemoryEntry[]> {
  const { id = "*", blueprint = "*" } = valueOrThrow(check(FilterNames, filter), "The filter");
  const scope = filter.scope === undefined ? "*" : scopeToken(filter.scope);
  return (await readMemory(bus, subjects.memory(blueprint, scope, id))).map(({ entry }) => entry).reverse();
}

export async function deleteMemoryEntries(bus: Transport, filter: MemoryFilter): Promise<MemoryEntry[]> {
  const entries = await listMemoryEntries(bus, filter);
  for (const entry of entries) await removeMemoryEntry(bus, entry);
  return entries;
}
