import { BlockList, isIP } from "node:net";
import type { AllowedHost } from "@tercet/config";

/** A host as URLs write it, so in lower case and with an IPv6 address in brackets, and a port. */
export interface Destination {
  host: string;
  port: number;
}

export const describeDestination = ({ host, port }: Destination) => `${host}:${port}`;

export const withoutBrackets = (host: string) => host.replace(/^\[(.*)\]$/, "$1");

export function destinationOf(url: URL): Destination {
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  return { host: url.hostname.replace(/\.$/, ""), port };
}

export const hostOfAddress = (address: string) =>
  isIP(address) === 6 ? new URL(`http://[${address.replace(/%.*/, "")}]`).hostname : address;

/** Gives a test of whether a host is an address in one of these ranges, such as `10.0.0.0/8`. */
export function matcherOfRanges(ranges: string[]): (host: string) => boolean {
  const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");
  const list = new BlockList();
  for (const [address = "", length] of ranges.map((range) => range.split("/"))) {
    const isValid = isIP(address) && Number(length) <= (isIP(address) === 6 ? 128 : 32);
    if (isValid) list.addSubnet(address, Number(length), familyOf(address));
  }
  return (host) => list.check(withoutBrackets(host), familyOf(withoutBrackets(host)));
}

const isLoopbackAddress = matcherOfRanges(["127.0.0.0/8", "::1/128"]);

export const isLoopback = (host: string) => host === "localhost" || isLoopbackAddress(host);

const isOtherLocalAddress = matcherOfRanges([
  // These mean "this machine" too.
  ...["0.0.0.0/8", "::/128"],
  // Link-local addresses, and the others at which clouds hand out a machine's credentials.
  ...["169.254.0.0/16", "fe80::/10", "fd00:ec2::/32", "100.100.100.200/32"],
]);

export const isLocal = (host: string) =>
  isLoopback(host) || host.endsWith(".localhost") || isOtherLocalAddress(host);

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
