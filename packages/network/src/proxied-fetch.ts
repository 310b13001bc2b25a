import { type Environment, InputError } from "@tercet/base";
import type { Connections } from "./connections.ts";
import { FetchError, type Hop } from "./errors.ts";
import { findProxy } from "./proxy-rules.ts";

const SETTINGS = [
  ...["http", "https", "all", "no"].flatMap((name) => [`${name}_proxy`, `${name.toUpperCase()}_PROXY`]),
  ...["NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"],
];

let current: { settings: string; connections: Connections } | undefined;

/**
 * The `fetch` for every request that may leave this machine. It is Node's own `fetch`, on connections that
 * obey the environment's proxies and certificate authorities. Each redirect gets the proxy for its own address.
 */
export const proxiedFetch: typeof fetch = (input, init) => fetchWith({}, input, init);

/** `proxiedFetch` gives up after five silent minutes. This is for a caller that has a time limit of its own. */
export const proxiedFetchWithoutTimeLimit: typeof fetch = (input, init) =>
  fetchWith({ headersTimeout: 0, bodyTimeout: 0 }, input, init);

/**
 * For a request with a private body, or with a key in another header than `Authorization`. `fetch` would send both on
 * to wherever a redirect points.
 */
export const proxiedFetchWithinOrigin: typeof fetch = (input, init) =>
  fetchWith({ staysWithinOrigin: true }, input, init);

interface FetchRules {
  headersTimeout?: number;
  bodyTimeout?: number;
  staysWithinOrigin?: boolean;
}

async function fetchWith(
  { staysWithinOrigin, ...timeLimits }: FetchRules,
  ...[input, init]: Parameters<typeof fetch>
): Promise<Response> {
  // undici is loaded only now, so that a program which makes no request starts no slower.
  const { Connections } = await import("./connections.ts");
  const env: Environment = Object.fromEntries(SETTINGS.map((name) => [name, process.env[name]]));
  let hop: Hop | undefined;
  const dispatch: Connections["dispatch"] = (options, handler) => {
    const previous = hop;
    hop = { origin: String(options.origin), followsRedirect: previous !== undefined };
    if (staysWithinOrigin && previous && previous.origin !== hop.origin)
      throw new InputError(
        `A redirect to another address is not followed. If ${hop.origin} is the right address, use it in the settings. If it is a sign-in page, check the credentials.`,
      );
    hop.proxy = findProxy(hop.origin, env);
    const settings = JSON.stringify(env);
    if (current?.settings !== settings) {
      void current?.connections.close();
      current = { settings, connections: new Connections(env) };
    }
    return current.connections.dispatch({ ...options, ...timeLimits }, handler);
  };
  try {
    // `fetch` calls only this one method of a dispatcher.
    return await fetch(input, { ...init, dispatcher: { dispatch } } as unknown as RequestInit);
  } catch (error) {
    throw hop && error instanceof TypeError && error.cause ? new FetchError(error, hop) : error;
  }
}
