import { type ClientRequest, type RequestOptions, request as requestHttp } from "node:http";
import { request as requestHttps } from "node:https";
import { isIP } from "node:net";
import { unescape as decodeLeniently } from "node:querystring";
import type { Environment } from "@tercet/base";
import {
  type Destination,
  describeDestination,
  destinationOf,
  isLocal,
  matcherOfRanges,
  withoutBrackets,
} from "./hosts.ts";

/** Gives the proxy through which the service itself would reach a destination, if it has one. */
export function findOuterProxy(
  env: Environment,
  scheme: "http" | "https",
  destination: Destination,
): URL | undefined {
  const name = `${scheme.toUpperCase()}_PROXY`;
  const value = env[name.toLowerCase()] || env[name];
  if (!value || isLocal(destination.host) || isExempt(env.no_proxy || env.NO_PROXY || "", destination))
    return undefined;
  const address = value.includes("://") ? value : `http://${value}`;
  // The value may hold a password, so it is not quoted.
  if (!/^https?:/i.test(address) || !URL.canParse(address))
    throw new Error(`the service's ${name} must be an http or https address`);
  return new URL(address);
}

function isExempt(noProxy: string, destination: Destination): boolean {
  const entries: string[] = noProxy.toLowerCase().match(/[^\s,]+/g) ?? [];
  const names = [withoutBrackets(destination.host), destination.host, describeDestination(destination)];
  const isNamedBy = (entry: string) =>
    names.some((name) => `.${name}`.endsWith(entry.replace(/^\*?\.?/, ".")));
  return entries.includes("*") || entries.some(isNamedBy) || matcherOfRanges(entries)(destination.host);
}

export function requestThroughProxy(proxy: URL, options: RequestOptions): ClientRequest {
  const { host, port } = destinationOf(proxy);
  const login = Buffer.from(decodeLeniently(`${proxy.username}:${proxy.password}`)).toString("base64");
  const address = withoutBrackets(host);
  return (proxy.protocol === "https:" ? requestHttps : requestHttp)({
    ...options,
    host: address,
    port,
    // Node would otherwise expect the proxy's certificate to name the host in the Host header.
    servername: isIP(address) ? "" : address,
    agent: false,
    headers: { ...options.headers, ...(proxy.username && { "proxy-authorization": `Basic ${login}` }) },
  });
}
