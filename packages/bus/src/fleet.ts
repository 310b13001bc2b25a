import { Catalogue, DEFAULT_SPECIALIST, Presence } from "@tercet/contracts";
import { ignoreUnreadable, open, openAll, send } from "./messages.ts";
import { read } from "./reading.ts";
import { subjects } from "./subjects.ts";
import type { Transport } from "./transport.ts";

export const PRESENCE_INTERVAL_MS = 5_000;
export const PRESENCE_TTL_MS = 3 * PRESENCE_INTERVAL_MS;

export async function announce(bus: Transport, presence: Presence): Promise<void> {
  await send(bus, subjects.presence(presence.service, presence.worker), presence, { owner: "@fleet" });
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

export async function storeCatalogue(bus: Transport, catalogue: Catalogue): Promise<void> {
  await send(bus, subjects.catalogue(DEFAULT_SPECIALIST), catalogue, { owner: "@fleet" });
}

/** `undefined` until an executor has started for the first time. */
export async function readCatalogue(bus: Transport): Promise<Catalogue | undefined> {
  const stored = await openAll(bus, await read(bus, subjects.catalogue(DEFAULT_SPECIALIST)), Catalogue);
  return stored.at(-1);
}
