import dns from "node:dns/promises";
import { once } from "node:events";
import { connect, type LookupFunction, type Socket } from "node:net";
import type { AllowedHost } from "@tercet/config";
import { type Destination, describeDestination, withoutBrackets } from "@tercet/network";
import { hostOfAddress, mayLeadTo } from "./hosts.ts";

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

/** A socket's errors only end the socket. Whoever is at its other end reports them. */
export function destroyWhenAborted(socket: Socket, signal: AbortSignal): Socket {
  const destroy = () => socket.destroy();
  if (signal.aborted) destroy();
  signal.addEventListener("abort", destroy);
  return socket.on("error", destroy).once("close", () => signal.removeEventListener("abort", destroy));
}
