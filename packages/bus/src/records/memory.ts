import { DAY_MS, sha256 } from "@tercet/base";
import { MemoryEntry } from "@tercet/contracts";
import { ConflictError } from "../errors.ts";
import { SHARED_BLOB_OWNER } from "../messages/blobs.ts";
import { ignoreUnreadable, openMessage, sendJson } from "../messages/messages.ts";
import { scanMessages } from "../messages/reading.ts";
import { subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";

export const MEMORY_TTL_MS = 60 * DAY_MS;
export const MAX_MEMORY_ENTRIES = 100_000;

/** What "lately" means for a tool: this many of the runs that called it, within this time. */
export const HEALTH_WINDOW = { runs: 20, ms: DAY_MS };

/** The blueprint and scope that memory entries belong to. A run reads only the entries of its own. */
export type MemoryScope = Pick<MemoryEntry, "blueprint" | "scope">;

/** A scope is any text, so its hash stands in the subject. */
export const scopeToken = (scope: string | undefined) =>
  scope === undefined ? "none" : sha256(JSON.stringify(scope));

export function memorySubjectOf({ blueprint, scope }: MemoryScope, id = "*"): string {
  return subjects.memory(blueprint, scopeToken(scope), id);
}

export interface StoredMemoryEntry {
  entry: MemoryEntry;
  sequence: number;
}

/** The least recently learned or used first. */
export async function readMemory(bus: Transport, filter: string): Promise<StoredMemoryEntry[]> {
  // An entry that is used during the scan moves to the end of the stream, and is read twice.
  const found = new Map<string, StoredMemoryEntry>();
  for await (const message of scanMessages(bus, filter)) {
    const entry = await openMessage(bus, message, MemoryEntry).catch(ignoreUnreadable);
    found.delete(message.subject);
    if (entry && message.subject === memorySubjectOf(entry, entry.id))
      found.set(message.subject, { entry, sequence: message.sequence });
  }
  return [...found.values()];
}

/** `change` is called again if another writer was first. It returns `undefined` to remove the entry. */
export async function updateMemoryEntry(
  bus: Transport,
  subject: string,
  change: (entry: MemoryEntry | undefined) => MemoryEntry | undefined,
): Promise<void> {
  for (;;) {
    const [{ entry, sequence = 0 } = {}] = await readMemory(bus, subject);
    const changed = change(entry);
    if (changed === entry) return;
    try {
      if (changed)
        return void (await sendJson(bus, subject, changed, {
          owner: SHARED_BLOB_OWNER,
          expectedSequence: sequence,
        }));
      // Another writer may have stored the entry again, so the loop continues until a read finds it gone.
      await bus.remove(subject, sequence);
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      // What stands in the way may be an entry of a later version, which is left alone.
      if (!entry && (await readMemory(bus, subject)).length === 0) return;
    }
  }
}

export function removeMemoryEntry(bus: Transport, entry: MemoryEntry): Promise<void> {
  return updateMemoryEntry(bus, memorySubjectOf(entry, entry.id), () => undefined);
}
