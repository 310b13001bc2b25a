import type { Socket } from "node:net";
import type { Environment } from "@tercet/base";
import { Agent, buildConnector, type Dispatcher, errors } from "undici";
import { loadSecureContext } from "./certificates.ts";
import { ConnectError, ProxyRefusalError } from "./errors.ts";
import { destinationOf } from "./hosts.ts";
import { findProxy, isSocksProxy, type ProxyServer } from "./proxy-rules.ts";
import { connectToProxy, loginHeadersOf, openTunnel } from "./tunnel.ts";

/** How long a proxy has to accept a connection and reach the server. */
const PROXY_TIMEOUT_MS = 20_000;

/**
 * The pool of connections for one set of proxy and certificate settings. undici's own `EnvHttpProxyAgent` has
 * other rules than curl, and its errors give a proxy's status only in their text.
 */
export class Connections {
  readonly #env: Environment;
  readonly #agent: Agent;
  readonly #connectors = new Map<string, buildConnector.connector>();

  constructor(env: Environment) {
    this.#env = env;
    this.#agent = new Agent({
      connect: (options, callback) =>
        void this.#connect(options).then(
          (socket) => callback(null, socket),
          (error) => callback(error, null),
        ),
    });
  }

  dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
    const url = new URL(String(options.origin));
    const proxy = findProxy(url, this.#env);
    const headers = headersOf(options);
    if (!proxy || needsTunnel(url, proxy)) return this.#agent.dispatch({ ...options, headers }, handler);
    Object.assign(headers, loginHeadersOf(proxy));
    const path = url.origin + options.path;
    return this.#agent.dispatch({ ...options, path, headers }, failingOnRefusedLogin(handler));
  }

  /** Lets the open requests finish first. */
  close(): Promise<void> {
    return this.#agent.close();
  }

  async #connect(options: buildConnector.Options): Promise<Socket> {
    const url = new URL(`${options.protocol}//${options.host}`);
    const proxy = findProxy(url, this.#env);
    const connector = this.#loadConnector(url.protocol);
    const httpSocket = proxy && (await this.#connectThrough(proxy, url));
    if (httpSocket && url.protocol === "http:") return httpSocket;
    return new Promise((resolve, reject) =>
      connector({ ...options, httpSocket }, (error, socket) =>
        socket ? resolve(socket) : reject(new ConnectError(error, { isAboutProxy: false })),
      ),
    );
  }

  async #connectThrough(proxy: ProxyServer, url: URL): Promise<Socket> {
    const options = { env: this.#env, signal: AbortSignal.timeout(PROXY_TIMEOUT_MS) };
    try {
      return await (needsTunnel(url, proxy)
        ? openTunnel(destinationOf(url), proxy, options)
        : connectToProxy(proxy, options));
    } catch (error) {
      throw new ConnectError(options.signal.aborted ? new errors.ConnectTimeoutError() : error, {
        isAboutProxy: true,
      });
    }
  }

  /** Certificates are read for the first https request, so that a mistake in them stops no other request. */
  #loadConnector(protocol: string): buildConnector.connector {
    const connector =
      this.#connectors.get(protocol) ??
      buildConnector(protocol === "https:" ? { secureContext: loadSecureContext(this.#env) } : {});
    this.#connectors.set(protocol, connector);
    return connector;
  }
}

/** Node 20's `fetch` adds a body's length to a `Content-Length` that the caller has set, and undici refuses "12, 12". */
function headersOf({ headers }: Dispatcher.DispatchOptions): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers ?? {}).map(([name, value]) => [
      name,
      /^content-length$/i.test(name) ? String(value).replace(/,.*/, "") : value,
    ]),
  );
}

/** Many proxies open tunnels only to port 443, so plain http is handed to the proxy as a request. */
const needsTunnel = (url: URL, proxy: ProxyServer) => url.protocol === "https:" || isSocksProxy(proxy);

/**
 * `fetch` would turn a 407 into a failure that has no reason. Node's older versions have `onHeaders` and its
 * newer ones `onResponseStart`. undici's `compose` hides that difference, but garbles repeated headers on Node 20.
 */
function failingOnRefusedLogin(handler: Dispatcher.DispatchHandler): Dispatcher.DispatchHandler {
  const { onHeaders, onResponseStart } = handler;
  const check = (status: number) => {
    if (status === 407) throw new ProxyRefusalError(status);
  };
  const wrapper: Dispatcher.DispatchHandler = Object.create(handler);
  if (onHeaders)
    wrapper.onHeaders = (status, ...rest) => {
      check(status);
      return onHeaders.call(wrapper, status, ...rest);
    };
  if (onResponseStart)
    wrapper.onResponseStart = (controller, status, ...rest) => {
      check(status);
      onResponseStart.call(wrapper, controller, status, ...rest);
    };
  return wrapper;
}
