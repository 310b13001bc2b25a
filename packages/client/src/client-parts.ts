import type { Transport } from "@tercet/bus";
import type { RecentSubmissions } from "./goals/recent-submissions.ts";

/** What the command needs of a client to read a run's journals. Users' programs do not get it. */
interface ClientParts {
  bus: Transport;
  submissions: RecentSubmissions;
}

const partsOfClients = new WeakMap<object, ClientParts>();

export function registerClientParts(client: object, parts: ClientParts): void {
  partsOfClients.set(client, parts);
}

export function partsOf(client: object): ClientParts {
  const parts = partsOfClients.get(client);
  if (!parts) throw new Error("The client did not come from connect().");
  return parts;
}
