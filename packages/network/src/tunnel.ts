import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { request as requestHttp } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { unescape as decodeLeniently } from "node:querystring";
import { connect as connectTls } from "node:tls";
import { type Environment, messageOf } from "@tercet/base";
import { loadSecureContext } from "./certificates.ts";
import { ProxyRefusalError } from "./errors.ts";
import { type Destination, describeDestination, withoutBrackets } from "./hosts.ts";
import { isSocksProxy, type ProxyServer } from "./proxy-rules.ts";

interface ProxyOptions {
  /** Names the authorities that may vouch for an https proxy. */
  env: Environment;
  /** Gives up the attempt. It has no effect on a connection that has been handed over. */
  signal: AbortSignal;
}

/** Opens a connection to the proxy itself. */
export async function connectToProxy(proxy: ProxyServer, { env, signal }: ProxyOptions): Promise<Socket> {
  const [host, { port }] = [withoutBrackets(proxy.host), proxy];
  const isSecure = proxy.scheme === "https";
  const socket = isSecure
    ? connectTls({ host, port, servername: isIP(host) ? "" : host, secureContext: loadSecureContext(env) })
    : connect({ host, port });
  socket.setNoDelay().setKeepAlive(true, 60_000);
  return destroyOnFailure(socket, async () => {
    await once(socket, isSecure ? "secureConnect" : "connect", { signal });
    return socket;
  });
}

/** Has the proxy connect to a destination, and gives a socket whose other end is that destination. */
export async function openTunnel(
  destination: Destination,
  proxy: ProxyServer,
  options: ProxyOptions,
): Promise<Socket> {
  const socket = await connectToProxy(proxy, options);
  const giveUp = () => socket.destroy(options.signal.reason);
  options.signal.addEventListener("abort", giveUp);
  const ask = isSocksProxy(proxy) ? askSocksProxy : askHttpProxy;
  try {
    return await destroyOnFailure(socket, () => ask(socket, proxy, destination));
  } finally {
    options.signal.removeEventListener("abort", giveUp);
  }
}

export function loginHeadersOf({ username, password }: ProxyServer): Record<string, string> {
  if (!username && !password) return {};
  const login = Buffer.from(decodeLeniently(`${username}:${password}`)).toString("base64");
  return { "proxy-authorization": `Basic ${login}` };
}

async function askHttpProxy(socket: Socket, proxy: ProxyServer, destination: Destination): Promise<Socket> {
  const path = describeDestination(destination);
  const headers = { host: path, connection: "keep-alive", ...loginHeadersOf(proxy) };
  const request = requestHttp({ method: "CONNECT", path, headers, createConnection: () => socket });
  const [{ statusCode }, , firstBytes] = await once(request.end(), "connect");
  if (statusCode < 200 || statusCode > 299) throw new ProxyRefusalError(statusCode);
  socket.unshift(firstBytes);
  return socket;
}

async function askSocksProxy(socket: Socket, proxy: ProxyServer, destination: Destination): Promise<Socket> {
  const { SocksClient } = (await import("socks")).default;
  const name = withoutBrackets(destination.host);
  // SOCKS 4 has no place for a name.
  const host = proxy.scheme === "socks4" ? (await lookup(name, { family: 4 })).address : name;
  try {
    await SocksClient.createConnection({
      command: "connect",
      existing_socket: socket,
      destination: { host, port: destination.port },
      proxy: {
        type: proxy.scheme.startsWith("socks4") ? 4 : 5,
        host: withoutBrackets(proxy.host),
        port: proxy.port,
        userId: decodeLeniently(proxy.username),
        password: decodeLeniently(proxy.password),
      },
    });
    return socket;
  } catch (error) {
    // The library's errors have no codes, and they hold the password, so only their text is kept.
    const answer = messageOf(error);
    if (/authentication/i.test(answer)) throw new ProxyRefusalError(407, `"${answer}"`);
    if (/rejected/i.test(answer))
      throw new ProxyRefusalError(/NotAllowed/.test(answer) ? 403 : 502, `"${answer}"`);
    throw new Error(answer);
  }
}

async function destroyOnFailure(socket: Socket, use: () => Promise<Socket>): Promise<Socket> {
  // An error between two users of the socket must not end the process. The next user finds the socket closed.
  socket.on("error", () => undefined);
  try {
    return await use();
  } catch (error) {
    socket.destroy();
    throw error;
  }
}
