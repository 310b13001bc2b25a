import { Catalogue, DEFAULT_SPECIALIST } from "@tercet/contracts";
import { SHARED_BLOB_OWNER } from "../messages/blobs.ts";
import { openMessages, sendJson } from "../messages/messages.ts";
import { readMessages } from "../messages/reading.ts";
import { lastToken, subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";

export async function storeCatalogue(
  bus: Transport,
  catalogue: Catalogue,
  specialist = DEFAULT_SPECIALIST,
): Promise<void> {
  await sendJson(bus, subjects.catalogue(specialist), catalogue, { owner: SHARED_BLOB_OWNER });
}

/** `undefined` until an executor of that specialist has started for the first time. */
export async function readCatalogue(
  bus: Transport,
  specialist = DEFAULT_SPECIALIST,
): Promise<Catalogue | undefined> {
  const stored = await openMessages(bus, await readMessages(bus, subjects.catalogue(specialist)), Catalogue);
  return stored.at(-1);
}

export async function readCatalogues(bus: Transport): Promise<Record<string, Catalogue>> {
  const found: [string, Catalogue][] = [];
  for (const message of await readMessages(bus, subjects.catalogue("*")))
    for (const catalogue of await openMessages(bus, [message], Catalogue))
      found.push([lastToken(message.subject), catalogue]);
  return Object.fromEntries(found);
}
