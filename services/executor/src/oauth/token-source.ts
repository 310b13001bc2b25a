import type { Transport } from "@tercet/bus";
import type { Redactor } from "@tercet/config";
import type { Logger } from "@tercet/runtime";
import type { HttpServer } from "../mcp/http-transport.ts";
import type { Challenge } from "../mcp/refusals.ts";

export interface TokenSourceDeps {
  name: string;
  config: HttpServer;
  bus: Transport;
  log: Logger;
  redactor: Redactor;
  signal: AbortSignal;
}

export interface TokenDemand {
  /** The tool server's last 401, with the token that it refused. */
  refusal?: { token: string | undefined; challenge: Challenge };
  /** Call this before asking the authorization server for a token, and ask only if it returns true. */
  takeTurn(): boolean;
}

/** Where a tool server's access token comes from. */
export interface TokenSource {
  readonly token: string | undefined;
  /** Why there is no good token, as a clause, if more is known than that nobody has signed in. */
  readonly failure: string | undefined;
  /** Replaces the token if it is missing, about to expire or refused. It never rejects, and never runs twice at once. */
  update(demand: TokenDemand): Promise<void>;
}
