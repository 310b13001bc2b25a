import type { ProxyServer } from "./proxy-rules.ts";

/** A connection could not be opened, so no byte of a request was sent on it. */
export class ConnectError extends Error {
  override name = "ConnectError";
  /** Whether the connection to the proxy itself failed, and not the one to the server behind it. */
  readonly isAboutProxy: boolean;

  constructor(cause: unknown, { isAboutProxy }: { isAboutProxy: boolean }) {
    super(isAboutProxy ? "could not connect to the proxy" : "could not connect", { cause });
    this.isAboutProxy = isAboutProxy;
  }
}

/** A proxy answered, and did not carry the request. */
export class ProxyRefusalError extends Error {
  override name = "ProxyRefusalError";
  /** A SOCKS proxy's answer is given the HTTP status that means the same. */
  readonly status: number;

  constructor(status: number, answer = String(status)) {
    super(`the proxy answered with ${answer}`);
    this.status = status;
  }
}

/** One request of a `fetch`, which makes another for each redirect. */
export interface Hop {
  origin: string;
  proxy?: ProxyServer;
  followsRedirect: boolean;
}

/** The `TypeError` with which `fetch` fails, together with the request that failed. */
export class FetchError extends TypeError {
  // This is private so that a logger, which prints an error's fields, does not print the proxy's password.
  readonly #hop: Hop;

  constructor({ message, cause }: TypeError, hop: Hop) {
    super(message, { cause });
    this.#hop = hop;
  }

  get hop(): Hop {
    return this.#hop;
  }
}

/** An error, followed by its causes. */
export function causesOf(error: unknown): Error[] {
  const causes = new Set<Error>();
  let next = error;
  while (next instanceof Error && !causes.has(next)) {
    causes.add(next);
    next = next.cause ?? (next instanceof AggregateError ? next.errors[0] : undefined);
  }
  return [...causes];
}
