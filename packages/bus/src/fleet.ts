import { Catalogue, DEFAULT_SPECIALIST, Presence } from "@tercet/contracts";
import { openAll, send } from "./messages.ts";
import { read } from "./reading.ts";
import { subjects } from "./subjects.ts";
import type { Transport } from "./transport.ts";

export const PRESENCE_INTERVAL_MS = 5_000;
export const PRESENCE_TTL_MS = 3 * PRESENCE_INTERVAL_MS;

export async function announce(bus: Transport, presence: Presence): Promise<void> {
  await send(bus, subjects.presence(presence.service, presence.worker), presence, { owner: "@fleet" });
}

export async function listWorkers(bus: Transport): Promise<Presence[]> {
  const announcements = await openAll(bus, await read(bus, subjects.presence("*", "*")), Presence);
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

export type Backlog = Record<"goals" | "commands" | "reports" | "notices", number>;

/** In the order in which one leads to another, so that work on its way is counted somewhere. */
export async function backlogOf(bus: Transport): Promise<Backlog> {
  const count = async (stream: string) => (await bus.stateOf(stream)).messages;
  return {
    goals: await count("goals"),
    commands: await count("commands"),
    reports: await count("reports"),
    notices: await count("notices"),
  };
}
