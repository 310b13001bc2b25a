import { Catalogue, DEFAULT_SPECIALIST, Presence } from "@tercet/contracts";
import { isNewer, openAll, send } from "./messages.ts";
import { read } from "./reading.ts";
import { subjects } from "./subjects.ts";
import type { Transport } from "./transport.ts";

export const PRESENCE_INTERVAL_MS = 5_000;
export const PRESENCE_TTL_MS = 3 * PRESENCE_INTERVAL_MS;

export async function announce(bus: Transport, presence: Presence): Promise<void> {
  await send(bus, subjects.presence(presence.service, presence.worker), presence, { owner: "@fleet" });
}

export async function listWorkers(bus: Transport): Promise<Presence[]> {
  // During an upgrade, one announcement that cannot be read must not hide the others.
  const announcements = await openAll(
    bus,
    (await read(bus, subjects.presence("*", "*"))).filter((message) => !isNewer(message)),
    Presence,
  );
  const latest = new Map(announcements.map((presence) => [presence.worker, presence]));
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
