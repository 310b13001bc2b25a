import { once } from "node:events";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { InputError, isLoopbackName, messageOf } from "@tercet/base";
import { refusalOf } from "./http-guard.ts";
import { createServerFactory } from "./mcp-server.ts";
import type { ServerOptions, Tools } from "./tool.ts";

export interface HttpOptions extends ServerOptions {
  /** By default, a free port. */
  port?: number;
  /** By default 127.0.0.1. An address that other machines can reach needs a `token`. */
  host?: string;
  /** Every request must then have the header `Authorization: Bearer <token>`. */
  token?: string;
}

export interface HttpToolServer {
  /** The value for the server's `url` in `tercet.yaml`. */
  url: string;
  /** Stops at once. A write that is running is left in doubt. */
  close(): Promise<void>;
}

const PATH = "/mcp";

/** Serves the tools over MCP's streamable HTTP, and resolves once the server listens. */
export async function serveHttp(tools: Tools, options: HttpOptions = {}): Promise<HttpToolServer> {
  const { port = 0, host = "127.0.0.1", token } = options;
  // With `token: process.env.TOKEN`, a variable that is not set must not leave the server open.
  if ("token" in options && !/^[!-~]+$/.test(token ?? ""))
    throw new InputError(
      "The token must be ASCII text with no spaces. If it comes from a variable, set that.",
    );
  if (token === undefined && !isLoopbackName(host))
    throw new InputError(`Other machines could call the tools at the host "${host}", so it needs a token.`);

  const handler = createMcpHandler(createServerFactory(tools, options));
  const respond = (request: Request) =>
    refusalOf(request, token) ??
    (new URL(request.url).pathname === PATH
      ? handler.fetch(request)
      : new Response(`The tools are at ${PATH}.`, { status: 404 }));
  // The process is the user's, so its global Request and Response are left as they are.
  const server = createServer(getRequestListener(respond, { overrideGlobalObjects: false }));
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new InputError(`The tools cannot be served on port ${port}: ${messageOf(error)}`);
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${Object(server.address()).port}${PATH}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await Promise.all([closed, handler.close()]);
    },
  };
}
