import { BlockList, isIP } from "node:net";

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

/** Gives a test of whether a host is one of these addresses, or is in one of these ranges, such as `10.0.0.0/8`. */
export function matcherOfRanges(ranges: string[]): (host: string) => boolean {
  const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");
  const list = new BlockList();
  for (const range of ranges) {
    const [address = "", length] = range.replace(/^\[(.*)\](?=\/|$)/, "$1").split("/");
    const bits = isIP(address) === 6 ? 128 : 32;
    const isValid =
      isIP(address) && (length === undefined || (/^\d+$/.test(length) && Number(length) <= bits));
    if (isValid) list.addSubnet(address, Number(length ?? bits), familyOf(address));
  }
  return (host) => list.check(withoutBrackets(host), familyOf(withoutBrackets(host)));
}

const isLoopbackAddress = matcherOfRanges(["127.0.0.0/8", "::1"]);

export const isLoopback = (host: string) => host === "localhost" || isLoopbackAddress(host);

const isOtherLocalAddress = matcherOfRanges([
  // These mean "this machine" too.
  ...["0.0.0.0/8", "::"],
  // Link-local addresses, and the others at which clouds hand out a machine's credentials.
  ...["169.254.0.0/16", "fe80::/10", "fd00:ec2::/32", "100.100.100.200"],
]);

/** Whether a host would mean another machine to a proxy than it does here. */
export const isLocal = (host: string) =>
  isLoopback(host) || host.endsWith(".localhost") || isOtherLocalAddress(host);
