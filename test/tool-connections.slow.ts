import { ExactNumber } from "@tercet/base";
import { describe, expect, onTestFinished, test } from "vitest";
import { LONG_NUMBER } from "./support/era-server.mjs";
import { inRepository } from "./support/files.ts";
import { serveShop } from "./support/http-tool-server.ts";
import { openToolbox } from "./support/toolbox.ts";

async function shopOf(kind, options) {
  const shop = await serveShop(kind, options);
  onTestFinished(shop.close);
  return shop;
}

const NEWEST_OVER_STDIO = { command: process.execPath, args: [inRepository("test/support/era-server.mjs")] };
const overHttp = (kind, more) => async () => ({ url: (await shopOf(kind)).url, ...more });
const never = () => new Promise(() => {});

describe.each([
  ["only the newest protocol, over stdio", () => NEWEST_OVER_STDIO],
  ["only the newest protocol, over HTTP", overHttp("newest")],
  ["streamable HTTP with sessions", overHttp("sessions")],
  ["SSE", overHttp("sse", { type: "sse" })],
  ["SSE, with no type in the config", overHttp("sse")],
  ["SSE, though the config says http", overHttp("sse", { type: "http" })],
])("a server that speaks %s", (_name, configOf) => {
  test("keeps long numbers exact, announces new tools, and keeps its connection when one tool hangs", async () => {
    const toolbox = await openToolbox(
      { shop: await configOf() },
      { tools: { shop__hang: { timeout: "200ms" } } },
    );
    expect(toolbox.problems()).toEqual([]);
    expect(String((await toolbox.call("shop__find")).structured.id)).toBe(LONG_NUMBER);

    await toolbox.call("shop__grow");
    await expect.poll(toolbox.toolNames).toContain("shop__grown");

    await expect(toolbox.call("shop__hang")).rejects.toThrow("timed out");
    expect(await toolbox.call("shop__grown")).toMatchObject({ ok: true });
    expect(toolbox.logged.join()).not.toContain("was lost");
  });
});

test.each(["newest", "sse"])("a long number reaches a %s server whole", async (kind) => {
  const shop = await shopOf(kind);
  const toolbox = await openToolbox({ shop: { url: shop.url } });
  await toolbox.call("shop__pay", { order: new ExactNumber(LONG_NUMBER) });
  expect(shop.received("tools/call")[0].body).toContain(`"order":${LONG_NUMBER}`);
});

test.each([
  ["never answers", never],
  ["accepts and ignores", () => new Response(null, { status: 202 })],
  ["crashes on", () => new Response("Traceback", { status: 500 })],
  ["forbids", () => new Response(null, { status: 403 })],
  ["sends a web page for", () => new Response("<html>", { headers: { "content-type": "text/html" } })],
])("an old HTTP server that %s the probe connects", async (_name, answer) => {
  const shop = await shopOf("sessions", {
    intercept: (rpc) => (rpc === "server/discover" ? answer() : undefined),
  });
  expect((await openToolbox({ shop: { url: shop.url } })).toolNames()).toContain("shop__find");
});

test("a server of the newest protocol that misses the first probe connects", async () => {
  const shop = await shopOf("newest", {
    intercept: () => (shop.requests.length === 1 ? never() : undefined),
  });
  expect((await openToolbox({ shop: { url: shop.url } })).toolNames()).toContain("shop__find");
});

test("an old program that would exit on the probe is never sent it", async () => {
  const program = `import ${JSON.stringify(inRepository("test/support/odd-server.mjs"))};
    process.stdin.prependListener("data", (data) => String(data).includes("server/discover") && process.exit(1));`;
  const toolbox = await openToolbox({
    odd: { command: process.execPath, args: ["--input-type=module", "-e", program] },
  });
  expect(toolbox.toolNames()).toContain("odd__grow");
});

test("a subscription that is never acknowledged does not hold up the connection", async () => {
  const shop = await shopOf("newest", {
    intercept: (rpc) => (rpc === "subscriptions/listen" ? never() : undefined),
  });
  expect((await openToolbox({ shop: { url: shop.url } })).toolNames()).toContain("shop__find");
});

test("a change is noticed after the subscription was cut", async () => {
  const shop = await shopOf("newest");
  const toolbox = await openToolbox({ shop: { url: shop.url } });
  await expect.poll(() => shop.received("tools/list").length).toBe(2);
  shop.cutConnections();
  shop.hasGrown = true;
  await expect.poll(toolbox.toolNames).toContain("shop__grown");
});

test("when an SSE stream is cut, the open call is in doubt at once, and the next call has a new session", async () => {
  const shop = await shopOf("sse");
  const toolbox = await openToolbox(
    { shop: { url: shop.url } },
    { tools: { shop__hang: { timeout: "1h" } } },
  );
  shop.onHang = () => setImmediate(shop.cutConnections);
  await expect(toolbox.call("shop__hang")).rejects.toThrow();
  expect(await toolbox.call("shop__pay")).toMatchObject({ ok: true, text: "Payment 1" });
  expect([shop.received("initialize").length > 1, shop.sessions.size]).toEqual([true, 1]);
});

test.each(["sse", "sessions"])(
  "a write to a %s server that forgot the session is made once",
  async (kind) => {
    const shop = await shopOf(kind);
    const toolbox = await openToolbox({ shop: { url: shop.url } });
    shop.sessions.clear();
    expect(await toolbox.call("shop__pay")).toMatchObject({ ok: true, text: "Payment 1" });
  },
);

test.each(["sse", "sessions"])(
  "parallel writes to a %s server that forgot the session are each made once",
  async (kind) => {
    const shop = await shopOf(kind);
    const toolbox = await openToolbox({ shop: { url: shop.url } });
    await toolbox.call("shop__pay", { order: 0 });
    shop.sessions.clear();
    // The first write's refusal reaches the executor well before the other's.
    let refuseTheOther: (() => void) | undefined;
    shop.intercept = (rpc) => {
      if (rpc === "initialize") refuseTheOther?.();
      if (rpc === "tools/call" && !refuseTheOther)
        return new Promise<void>((resolve) => (refuseTheOther = resolve));
    };
    const replies = await Promise.all([1, 2].map((order) => toolbox.call("shop__pay", { order })));
    expect(replies).toMatchObject([{ ok: true }, { ok: true }]);
    expect(shop.payments.map(({ order }) => order).sort()).toEqual([0, 1, 2]);
  },
);

test.each(["sessions", "newest"])(
  "when its stream from a %s server is cut, a call is in doubt at once, and is not sent again",
  async (kind) => {
    const shop = await shopOf(kind);
    const toolbox = await openToolbox(
      { shop: { url: shop.url } },
      { tools: { shop__hang: { timeout: "1h" } } },
    );
    shop.intercept = (rpc) =>
      rpc === "tools/call"
        ? new Response(": working\n\n", { headers: { "content-type": "text/event-stream" } })
        : undefined;
    await expect(toolbox.call("shop__hang")).rejects.toThrow("before the call had a result");
    expect(shop.received("tools/call")).toHaveLength(1);
  },
  20_000,
);

test.each([undefined, "sse"])(
  "an address where nothing listens is explained, with the type %s",
  async (type) => {
    const shop = await serveShop("sse");
    shop.close();
    const [problem] = (await openToolbox({ shop: { url: shop.url, type } })).problems();
    expect(problem).toContain(new URL(shop.url).host);
    expect(problem).not.toMatch(/negotiation|SSE error|\.\./);
  },
);

describe("a session is ended", () => {
  test.each(["sessions", "sse"])("when the executor stops, on a %s server", async (kind) => {
    const shop = await shopOf(kind);
    const toolbox = await openToolbox({ shop: { url: shop.url } });
    expect(shop.sessions.size).toBe(1);
    await toolbox.stop();
    await expect.poll(() => shop.sessions.size).toBe(0);
  });

  test.each(["notifications/initialized", "tools/list"])("when the start fails at %s", async (failing) => {
    const intercept = (rpc) => (rpc === failing ? new Response(null, { status: 500 }) : undefined);
    const shop = await shopOf("sessions", { intercept });
    expect((await openToolbox({ shop: { url: shop.url } })).problems()).toHaveLength(1);
    expect(shop.received("initialize")).not.toEqual([]);
    expect(shop.sessions.size).toBe(0);
  });

  test("when its connection is dropped", async () => {
    const shop = await shopOf("sessions");
    const toolbox = await openToolbox({ shop: { url: shop.url } });
    const [first] = shop.sessions.keys();
    shop.intercept = (rpc) =>
      ["ping", "tools/call"].includes(rpc) ? new Response(null, { status: 502 }) : undefined;
    await expect(toolbox.call("shop__find")).rejects.toThrow();
    await toolbox.reconnect();
    expect([shop.sessions.has(first), shop.sessions.size]).toEqual([false, 1]);
  });

  test("without waiting for a server that never answers", async () => {
    const shop = await shopOf("sessions", {
      intercept: (_rpc, { method }) => (method === "DELETE" ? never() : undefined),
    });
    await (await openToolbox({ shop: { url: shop.url } })).stop();
    expect(shop.requests.at(-1).method).toBe("DELETE");
  });
});
