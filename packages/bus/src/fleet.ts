import { Catalogue, DEFAULT_SPECIALIST, Presence } from "@tercet/contracts";
import { FLEET } from "./hashed-blobs.ts";
import { ignoreUnreadable, open, openAll, send } from "./messages.ts";
import { read } from "./reading.ts";
import { lastToken, subjects } from "./subjects.ts";
import type { Transport } from "./transport.ts";

export const PRESENCE_INTERVAL_MS = 5_000;
export const PRESENCE_TTL_MS = 3 * PRESENCE_INTERVAL_MS;

export async function announce(bus: Transport, presence: Presence): Promise<void> {
  await send(bus, subjects.presence(presence.service, presence.worker), presence, { owner: FLEET });
}

/** An announcement that cannot be read, as one of a later version may not be, hides no other. */
export async function listWorkers(bus: Transport): Promise<Presence[]> {
  const latest = new Map<string, Presence>();
  for (const message of await read(bus, subjects.presence("*", "*"))) {
    const presence = await open(bus, message, Presence).catch(ignoreUnreadable);
    if (presence && message.subject === subjects.presence(presence.service, presence.worker))
      latest.set(message.subject, presence);
  }
  return [...latest.values()].filter((presence) => !presence.leaving);
}

export async function storeCatalogue(
  bus: Transport,
  catalogue: Catalogue,
  specialist = DEFAULT_SPECIALIST,
): Promise<void> {
  await send(bus, subjects.catalogue(specialist), catalogue, { owner: FLEET });
}

/** `undefined` until an executor of that specialist has started for the first time. */
export async function readCatalogue(
  bus: Transport,
  specialist = DEFAULT_SPECIALIST,
): Promise<Catalogue | undefined> {
  const stored = await openAll(bus, await read(bus, subjects.catalogue(specialist)), Catalogue);
  return stored.at(-1);
}

export async function readCatalogues(bus: Transport): Promise<Record<string, Catalogue>> {
  const found: [string, Catalogue][] = [];
  for (const message of await read(bus, subjects.catalogue("*")))
    for (const catalogue of await openAll(bus, [message], Catalogue))
      found.push([lastToken(message.subject), catalogue]);
  return Object.fromEntries(found);
}
