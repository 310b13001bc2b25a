import { isIP } from "node:net";
import { type Environment, InputError } from "@tercet/base";
import {
  type Destination,
  describeDestination,
  destinationOf,
  isLocal,
  matcherOfRanges,
  withoutBrackets,
} from "./hosts.ts";

const PROXY_SCHEMES = ["http", "https", "socks4", "socks4a", "socks5", "socks5h"] as const;

/** curl assumes this port for every proxy that is not reached over TLS. */
const DEFAULT_PROXY_PORT = 1080;

export interface ProxyServer extends Destination {
  /** The variable that names the proxy, such as `HTTPS_PROXY`. */
  variable: string;
  scheme: (typeof PROXY_SCHEMES)[number];
  /** These are percent-encoded, and empty if the proxy has no login. */
  username: string;
  password: string;
}

export const isSocksProxy = (proxy: ProxyServer) => proxy.scheme.startsWith("socks");

/** Names a proxy without its login. */
export const describeProxy = (proxy: ProxyServer) =>
  `the proxy ${describeDestination(proxy)} (${proxy.variable})`;

/**
 * Gives the proxy through which an address is reached, if it has one. A variable that is not valid is an
 * `InputError`, but only for the addresses that would use it.
 */
export function findProxy(address: string | URL, env: Environment): ProxyServer | undefined {
  const url = new URL(address);
  const variable = findProxyVariable(url.protocol === "https:" ? "https" : "http", env);
  const destination = destinationOf(url);
  if (!variable || isLocal(destination.host) || isExempt(destination, exemptionsOf(env))) return undefined;
  const proxy = tryParseProxy(variable, env);
  if (proxy) return proxy;
  // The value may hold a password, so it is not quoted.
  throw new InputError(
    `${variable} must be the address of an http, https or SOCKS proxy, such as http://proxy.example.com:3128. In a user name or password, write / as %2F, ? as %3F and # as %23.`,
  );
}

/** Lower case comes before upper case, and an empty variable counts as unset. */
export const findProxyVariable = (scheme: "http" | "https", env: Environment) =>
  [`${scheme}_proxy`, `${scheme.toUpperCase()}_PROXY`, "all_proxy", "ALL_PROXY"].find((name) =>
    env[name]?.trim(),
  );

export const exemptionsOf = (env: Environment): string[] =>
  (env.no_proxy || env.NO_PROXY || "").match(/[^\s,]+/g) ?? [];

export function tryParseProxy(variable: string, env: Environment): ProxyServer | undefined {
  const [, writtenScheme = "http", rest = ""] = env[variable]?.trim().match(/^(?:(\w+):\/\/)?(.*)$/) ?? [];
  const scheme = PROXY_SCHEMES.find(
    (known) => known === writtenScheme.toLowerCase().replace(/^socks$/, "socks4"),
  );
  if (!scheme || !URL.canParse(`http://${rest}`)) return undefined;
  const url = new URL(`http://${rest}`);
  // An @ after the host means that a password was cut short, and that a part of it was read as the host.
  if (`${url.pathname}${url.search}${url.hash}`.includes("@") || rest.startsWith("/")) return undefined;
  // A URL drops its scheme's own port, so the two schemes together tell a written port from none.
  const writtenPort = url.port || new URL(`https://${rest}`).port;
  const port = Number(writtenPort || (scheme === "https" ? 443 : DEFAULT_PROXY_PORT));
  return { variable, scheme, host: url.hostname, port, username: url.username, password: url.password };
}

function isExempt({ host, port }: Destination, exemptions: string[]): boolean {
  const patterns = exemptions.flatMap((entry) => {
    const [, pattern = entry, onlyPort] = entry.match(/^([^:]+|\[.+\]):(\d+)$/) ?? [];
    return onlyPort && Number(onlyPort) !== port ? [] : [pattern.toLowerCase()];
  });
  if (patterns.includes("*")) return true;
  if (isIP(withoutBrackets(host))) return matcherOfRanges(patterns)(host);
  return patterns.some((pattern) => `.${host}`.endsWith(`.${pattern.replace(/^\*?\.|\.$/g, "")}`));
}
