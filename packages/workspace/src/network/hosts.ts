import { isIP } from "node:net";
import type { AllowedHost } from "@tercet/config";
import { type Destination, isLocal } from "@tercet/network";

export const hostOfAddress = (address: string) =>
  isIP(address) === 6 ? new URL(`http://[${address.replace(/%.*/, "")}]`).hostname : address;

/** `localhost` stands for its two addresses as well. */
export const spellingsOf = (host: string) => (host === "localhost" ? [host, "127.0.0.1", "[::1]"] : [host]);

/** No wildcard matches a local host. */
export function isAllowed(allowed: AllowedHost[], { host, port }: Destination): boolean {
  const matches = (pattern: string) =>
    spellingsOf(pattern).includes(host) ||
    (pattern.startsWith("*") && host.endsWith(pattern.slice(1)) && !isLocal(host));
  return allowed.some((entry) => entry.port === port && matches(entry.host));
}

/** Whether an allowed name may be reached at an address that it resolves to. */
export const mayLeadTo = (allowed: AllowedHost[], address: Destination) =>
  !isLocal(address.host) || isAllowed(allowed, address);
