import dns from "node:dns/promises";
import { once } from "node:events";
import { connect, type LookupFunction, type Socket } from "node:net";
import type { AllowedHost } from "@tercet/config";
import { type Destination, describeDestination, hostOfAddress, mayLeadTo, withoutBrackets } from "./hosts.ts";
import { connectThroughSocks, isSocksProxy, requestThroughProxy } from "./outer-proxy.ts";

/** The rules forbid a connection. The message names what the operator would have to allow. */
export class RefusedHostError extends Error {
  override name = "RefusedHostError";
}

/** Connects only to addresses that were checked, so that a second answer from the DNS changes nothing. */
export async function connectDirectly(
  destination: Destination,
  allowed: AllowedHost[],
  signal: AbortSignal,
): Promise<Socket> {
  const { port } = destination;
  const host = withoutBrackets(destination.host);
  const found = await dns.lookup(host, { all: true });
  const addresses = found.filter(({ address }) => mayLeadTo(allowed, { host: hostOfAddress(address), port }));
  if (addresses.length === 0) {
    const local = describeDestination({ host: hostOfAddress(found[0]?.address ?? host), port });
    throw new RefusedHostError(`${local} (the local address of ${destination.host})`);
  }
  signal.throwIfAborted();
  const lookup: LookupFunction = (_host, _options, answer) => process.nextTick(answer, null, addresses);
  const socket = connect({ host, port, lookup, autoSelectFamily: true, allowHalfOpen: true, noDelay: true });
  await once(destroyWhenAborted(socket, signal), "connect", { signal });
  return socket;
}

export async function connectThroughProxy(
  destination: Destination,
  proxy: URL,
  signal: AbortSignal,
): Promise<Socket> {
  if (isSocksProxy(proxy)) return destroyWhenAborted(await connectThroughSocks(destination, proxy), signal);
  const path = describeDestination(destination);
  const request = requestThroughProxy(proxy, { method: "CONNECT", path, headers: { host: path }, signal });
  const [{ statusCode }, socket, firstBytes] = await once(request.end(), "connect");
  destroyWhenAborted(socket, signal).unshift(firstBytes);
  if (statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`the service's own proxy answered with ${statusCode}`);
}

/** A socket's errors only end the socket. Whoever is at its other end reports them. */
export function destroyWhenAborted(socket: Socket, signal: AbortSignal): Socket {
  const destroy = () => socket.destroy();
  if (signal.aborted) destroy();
  signal.addEventListener("abort", destroy);
  return socket.on("error", destroy).once("close", () => signal.removeEventListener("abort", destroy));
}
