import { type ClientRequest, type RequestOptions, request as requestHttp } from "node:http";
import { request as requestHttps } from "node:https";
import { isIP, type Socket } from "node:net";
import { unescape as decodeLeniently } from "node:querystring";
import type { Environment } from "@tercet/base";
import { SocksClient } from "socks";
import {
  type Destination,
  describeDestination,
  destinationOf,
  isLocal,
  matcherOfRanges,
  withoutBrackets,
} from "./hosts.ts";

const DEFAULT_SOCKS_PORT = 1080;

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
  if (!/^(https?|socks5h?):/i.test(address) || !URL.canParse(address))
    throw new Error(`the service's ${name} must be an http, https or socks5 address`);
  return new URL(address);
}

function isExempt(noProxy: string, destination: Destination): boolean {
  const entries: string[] = noProxy.toLowerCase().match(/[^\s,]+/g) ?? [];
  const names = [withoutBrackets(destination.host), destination.host, describeDestination(destination)];
  const isNamedBy = (entry: string) =>
    names.some((name) => `.${name}`.endsWith(entry.replace(/^\*?\.?/, ".")));
  return entries.includes("*") || entries.some(isNamedBy) || matcherOfRanges(entries)(destination.host);
}

export const isSocksProxy = (proxy: URL) => proxy.protocol.startsWith("socks");

export async function connectThroughSocks({ host, port }: Destination, proxy: URL): Promise<Socket> {
  const { socket } = await SocksClient.createConnection({
    command: "connect",
    destination: { host: withoutBrackets(host), port },
    proxy: {
      type: 5,
      host: withoutBrackets(proxy.hostname),
      port: Number(proxy.port || DEFAULT_SOCKS_PORT),
      userId: decodeLeniently(proxy.username),
      password: decodeLeniently(proxy.password),
    },
  });
  return socket;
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
