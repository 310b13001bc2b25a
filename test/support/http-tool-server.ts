import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { createShop, withLongNumber } from "./era-server.mjs";
import { listen } from "./files.ts";

/** Each makes a function from a request to its response. */
const KINDS = {
  newest(state) {
    const handler = createMcpHandler(() => createShop(state, () => handler.notify.toolsChanged()), {
      legacy: "reject",
    });
    return handler.fetch;
  },

  sessions: (state) => async (request, options) => {
    const id = request.headers.get("mcp-session-id");
    if (id)
      return state.sessions.get(id)?.handleRequest(request, options) ?? new Response(null, { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (session) => state.sessions.set(session, transport),
      onsessionclosed: (session) => state.sessions.delete(session),
    });
    await createShop(state).connect(transport);
    return transport.handleRequest(request, options);
  },

  /** The SDK no longer has this transport for servers. */
  sse: (state) => async (request, options) => {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname === "/messages") {
      const session = state.sessions.get(searchParams.get("session"));
      session?.onmessage(await request.json(), options);
      return new Response(null, { status: session ? 202 : 404 });
    }
    if (request.method !== "GET") return new Response(null, { status: 405 });
    const id = randomUUID();
    const events = new ReadableStream({
      async start(stream) {
        const emit = (event, data) =>
          state.sessions.has(id) && stream.enqueue(Buffer.from(`event: ${event}\ndata: ${data}\n\n`));
        const send = async (message) => emit("message", JSON.stringify(message));
        state.sessions.set(id, { send, async start() {}, async close() {} });
        await createShop(state).connect(state.sessions.get(id));
        emit("endpoint", `/messages?session=${id}`);
      },
      cancel: () => state.sessions.delete(id),
    });
    return new Response(events, { headers: { "content-type": "text/event-stream" } });
  },
};

/**
 * The tools of era-server.mjs over HTTP. `intercept` may answer a request in the server's place, and `authenticate`
 * gives either a refusal or what the tools are told of the caller.
 */
export async function serveShop(kind, { intercept, authenticate } = {}) {
  const shop = { payments: [], sessions: new Map(), requests: [], intercept };
  const handle = KINDS[kind](shop);
  async function answer(request, body) {
    const rpc = body.startsWith("{") ? JSON.parse(body).method : undefined;
    shop.requests.push({
      method: request.method,
      rpc,
      body,
      authorization: request.headers.get("authorization"),
    });
    const authInfo = (await shop.intercept?.(rpc, request)) ?? (await authenticate?.(request));
    return authInfo instanceof Response ? authInfo : handle(request, { authInfo });
  }
  return Object.assign(shop, await serveOverHttp(answer), {
    received: (rpc) => shop.requests.filter((request) => request.rpc === rpc),
  });
}

/** `answer` is given each request and its body, and gives a `Response`. */
export async function serveOverHttp(answer) {
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = await text(incoming).catch(() => "");
    const request = new Request(`http://${headers.host}${incoming.url}`, {
      method,
      headers,
      body: body || undefined,
    });
    const response = await answer(request, body);
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    const reader = response.body?.getReader();
    outgoing.on("close", () => reader?.cancel().catch(() => {}));
    for (let part = await reader?.read(); part && !part.done; part = await reader.read())
      outgoing.write(withLongNumber(Buffer.from(part.value).toString()));
    outgoing.end();
  });
  return {
    url: `http://127.0.0.1:${await listen(server)}/mcp`,
    cutConnections: () => server.closeAllConnections(),
    close: () => server.close().closeAllConnections(),
  };
}
