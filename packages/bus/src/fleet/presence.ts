import { Presence } from "@tercet/contracts";
import { SHARED_BLOB_OWNER } from "../messages/blobs.ts";
import { ignoreUnreadable, openMessage, sendJson } from "../messages/messages.ts";
import { readMessages } from "../messages/reading.ts";
import { subjects } from "../subjects.ts";
import type { Transport } from "../transport.ts";

export const PRESENCE_INTERVAL_MS = 5_000;
export const PRESENCE_TTL_MS = 3 * PRESENCE_INTERVAL_MS;

export async function announcePresence(bus: Transport, presence: Presence): Promise<void> {
  await sendJson(bus, subjects.presence(presence.service, presence.worker), presence, {
    owner: SHARED_BLOB_OWNER,
  });
}

/**
 * The workers that have announced themselves lately. An announcement that cannot be read, such as one from a later
 * version, is skipped.
 */
export async function listWorkers(bus: Transport): Promise<Presence[]> {
  const latest = new Map<string, Presence>();
  for (const message of await readMessages(bus, subjects.presence("*", "*"))) {
    const presence = await openMessage(bus, message, Presence).catch(ignoreUnreadable);
    if (presence && message.subject === subjects.presence(presence.service, presence.worker))
      latest.set(message.subject, presence);
  }
  return [...latest.values()].filter((presence) => !presence.leaving);
}
