import { once, setMaxListeners } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request as requestHttp,
  type ServerResponse,
} from "node:http";
import { isIP, type Socket } from "node:net";
import { pipeline } from "node:stream/promises";
import { type Environment, messageOf } from "@tercet/base";
import type { AllowedHost } from "@tercet/config";
import {
  connectToProxy,
  type Destination,
  describeDestination,
  destinationOf,
  findProxy,
  isSocksProxy,
  loginHeadersOf,
  openTunnel,
  type ProxyServer,
} from "@tercet/network";
import { connectDirectly, destroyWhenAborted, RefusedHostError } from "./connections.ts";
import { isAllowed } from "./hosts.ts";
import { ConnectionProblems } from "./problems.ts";
import { afterCheckingTlsName } from "./tls-name.ts";

/** Carries one command's connections to the allowed hosts. It listens nowhere, and is handed each connection. */
export class RegistryProxy {
  readonly problems = new ConnectionProblems();
  readonly #allowed: AllowedHost[];
  readonly #env: Environment;
  readonly #closed = new AbortController();
  readonly #server = createServer((request, response) => void this.#forwardRequest(request, response));

  constructor(allowed: AllowedHost[], env: Environment) {
    this.#allowed = allowed;
    this.#env = env;
    setMaxListeners(0, this.#closed.signal);
    this.#server.on("connect", (request, client: Socket, firstBytes) => {
      client.unshift(firstBytes);
      void this.#openTunnel(request.url ?? "", client);
    });
  }

  /** Serves a connection as an HTTP proxy, or carries it straight to a destination. */
  accept(client: Socket, destination?: Destination): void {
    client.allowHalfOpen = true;
    destroyWhenAborted(client.setNoDelay(), this.#closed.signal);
    if (destination) void this.#forwardConnection(client, destination);
    else this.#server.emit("connection", client);
  }

  close(): void {
    this.#closed.abort();
  }

  async #forwardConnection(client: Socket, destination: Destination): Promise<void> {
    try {
      const server = await this.#connect(destination);
      await Promise.allSettled([pipeline(client, server), pipeline(server, client)]);
    } catch (error) {
      this.#noteFailure(error, destination);
      client.destroy();
    }
  }

  async #openTunnel(authority: string, client: Socket): Promise<void> {
    const destination =
      URL.canParse(`https://${authority}`) && destinationOf(new URL(`https://${authority}`));
    if (!destination) return void client.end("HTTP/1.1 400 Bad Request\r\n\r\n").resume();
    try {
      this.#refuseUnlessAllowed(destination);
      const proxy = findProxy(`https://${describeDestination(destination)}`, this.#env);
      const server = await this.#connect(destination, proxy);
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      const checkName = (name: string | undefined) => this.#checkTlsName(name, destination);
      const chunks = afterCheckingTlsName(client.iterator({ destroyOnReturn: false }), checkName);
      await Promise.all([pipeline(chunks, server), pipeline(server, client)]).catch(() => {
        for (const socket of [client, server]) socket.destroy();
      });
    } catch (error) {
      const { status, reason } = this.#noteFailure(error, destination);
      client.end(`HTTP/1.1 ${status} ${reason}\r\nContent-Length: 0\r\n\r\n`).resume();
    }
  }

  /** Clients name no server when they connect to an address, and Java names none that has no dot. */
  #checkTlsName(name: string | undefined, { host, port }: Destination): void {
    const isAccepted = name
      ? isAllowed(this.#allowed, { host: name.replace(/\.$/, ""), port })
      : isIP(host) || !host.includes(".");
    if (isAccepted) return;
    if (name) this.problems.noteRefusal(describeDestination({ host: name, port }));
    else this.problems.noteFailure({ host, port }, "the client's TLS greeting named no server");
    throw new RefusedHostError();
  }

  async #forwardRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url: address = "", method } = request;
    // The answer to TRACE repeats the request, which may have gained the password of the service's own proxy.
    if (!address.startsWith("http://") || !URL.canParse(address) || method === "TRACE")
      return void response.writeHead(400).end();
    const [url, { signal }] = [new URL(address), this.#closed];
    const destination = destinationOf(url);
    try {
      this.#refuseUnlessAllowed(destination);
      const proxy = findProxy(url, this.#env);
      const httpProxy = proxy && !isSocksProxy(proxy) ? proxy : undefined;
      const socket = httpProxy
        ? destroyWhenAborted(await connectToProxy(httpProxy, { env: this.#env, signal }), signal)
        : await this.#connect(destination, proxy);
      const outgoing = requestHttp({
        method,
        signal,
        path: (httpProxy ? url.origin : "") + url.pathname + url.search,
        headers: {
          ...withoutHopHeaders(request.headers),
          host: url.host,
          ...(httpProxy && loginHeadersOf(httpProxy)),
        },
        createConnection: () => socket,
      });
      response.once("close", () => outgoing.destroy());
      outgoing.on("error", () => response.headersSent && response.destroy());
      const [answer]: IncomingMessage[] = await once(request.pipe(outgoing), "response");
      const status = answer?.statusCode ?? 502;
      // A proxy's error page may quote the request too.
      if (!answer || (httpProxy?.username && status >= 400)) return void response.writeHead(status).end();
      await pipeline(answer, response.writeHead(status, withoutHopHeaders(answer.headers)));
    } catch (error) {
      if (response.headersSent || response.destroyed) return void response.destroy();
      const { status, reason } = this.#noteFailure(error, destination);
      response.writeHead(status, reason).end();
    }
  }

  async #connect(destination: Destination, proxy?: ProxyServer): Promise<Socket> {
    const { signal } = this.#closed;
    return proxy
      ? destroyWhenAborted(await openTunnel(destination, proxy, { env: this.#env, signal }), signal)
      : connectDirectly(destination, this.#allowed, signal);
  }

  #refuseUnlessAllowed(destination: Destination): void {
    if (!isAllowed(this.#allowed, destination)) throw new RefusedHostError(describeDestination(destination));
  }

  #noteFailure(error: unknown, destination: Destination): { status: number; reason: string } {
    if (error instanceof RefusedHostError) {
      this.problems.noteRefusal(error.message);
      return { status: 403, reason: "Not in workspace.setup_hosts" };
    }
    if (!this.#closed.signal.aborted) this.problems.noteFailure(destination, messageOf(error));
    return { status: 502, reason: "Bad Gateway" };
  }
}

/** Drops the headers that are about one connection, and not about the message. */
const withoutHopHeaders = (headers: IncomingHttpHeaders) =>
  Object.fromEntries(
    Object.entries(headers).filter(([name]) => !/^(connection|keep-alive|upgrade|te|proxy-.*)$/.test(name)),
  );
