import { request } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { Refusal, serveHttp, tool } from "./index.ts";

const input = z.object({ id: z.string(), amount: z.number().default(5) });
const writing = (more) => tool({ description: "Pays.", input, run: () => "paid", ...more });
const get = tool({
  description: "Reads.",
  effect: "read",
  input: z.object({ id: z.string() }),
  run: () => "",
});

async function serve(tools, options) {
  const server = await serveHttp(tools, options);
  onTestFinished(server.close);
  return server.url;
}

async function connect(tools, mode = "auto") {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(new StreamableHTTPClientTransport(new URL(await serve(tools))));
  onTestFinished(() => client.close());
  return client;
}

const throwing = (error) => () => Promise.reject(error);

test.each(["auto", "legacy"])(
  "what a function returns or throws is the same in the protocol %s",
  async (mode) => {
    const failed = (text) => ({ text, isError: true });
    const cases = [
      [() => "hello", { text: "hello" }],
      [() => {}, { text: "Done." }],
      [
        async () => ({ at: new Date(0) }),
        { text: '{"at":"1970-01-01T00:00:00.000Z"}', structuredContent: { at: "1970-01-01T00:00:00.000Z" } },
      ],
      [() => [1], { text: "[1]", structuredContent: { result: [1] } }],
      [() => null, { text: "null", structuredContent: { result: null } }],
      [({ amount }, { idempotencyKey }) => `${amount} ${idempotencyKey}`, { text: "5 key-1" }],
      [throwing(new Refusal("No.")), { ...failed("No."), notMade: true }],
      [
        throwing(new Error("Input validation error: theirs")),
        failed("The tool failed: Input validation error: theirs"),
      ],
      [() => ({ seen: new Map() }), failed("The tool ran, but its result is not JSON: it holds a Map")],
    ];
    const client = await connect(
      Object.fromEntries(cases.map(([run], index) => [`t${index}`, writing({ run })])),
      mode,
    );
    for (const [index, [, expected]] of cases.entries()) {
      const { content, structuredContent, isError, _meta } = await client.callTool({
        name: `t${index}`,
        arguments: { id: "A" },
        _meta: { "tercet/idempotency_key": "key-1" },
      });
      expect({
        text: content[0].text,
        structuredContent,
        isError,
        notMade: _meta?.["tercet/not_made"],
      }).toEqual(expected);
    }
  },
);

test.each([{ id: 7 }, { id: "A", amount: 2 ** 60 }])(
  "the arguments %j never reach the function",
  async (args) => {
    const client = await connect({ pay: writing() });
    const { content } = await client.callTool({ name: "pay", arguments: args });
    expect(content[0].text).toMatch(/^Input validation error: Invalid arguments for tool pay:/);
  },
);

test("a tool is listed as a write unless it says otherwise, with the rules that it declares", async () => {
  const pay = writing({ identity: ["id"], confirm: { tool: "get", shows: { paid: true } } });
  const { tools } = await (await connect({ get, pay })).listTools();
  expect(tools.map(({ annotations }) => annotations)).toEqual([
    { readOnlyHint: true },
    { readOnlyHint: false, idempotentHint: false, destructiveHint: true },
  ]);
  expect(tools[1]._meta["tercet/rules"]).toEqual({
    identity: ["id"],
    confirm: {
      call: { tool: "get", arguments: { id: { $from: "/arguments/id" } } },
      made_if: {
        type: "json_schema",
        expected: { type: "object", required: ["paid"], properties: { paid: { const: true } } },
      },
    },
  });
});

const shows = { paid: true };

test.each([
  [{ identity: ["order"] }, 'identity names "order", which is not one of its arguments (id, amount)'],
  [{ identity: ["id"], effect: "read" }, "identity is only for a write"],
  [{ identity: ["id"], repeatable: true }, "is not repeatable"],
  [{ identity_window: "1h" }, "needs an identity"],
  [{ identiy: ["id"] }, 'has no field "identiy"'],
  [{ run: undefined }, "run must be a function"],
  [{ input: { id: z.string() } }, "such as z.object"],
  [{ input: z.string() }, "must be a z.object"],
  [{ input: z.object({ at: z.date() }) }, "cannot be shown to a model"],
  [{ confirm: { tool: "shop__get", shows } }, 'reads (get), not "shop__get"'],
  [{ confirm: { tool: "get" } }, "either shows or made_if"],
  [{ confirm: { tool: "get", shows: {} } }, "must name a field"],
  [{ confirm: { tool: "get", shows }, input: z.object({ order: z.string() }) }, "must give id"],
  [{ confirm: { tool: "get", shows, arguments: { id: { $from: "/arguments/order" } } } }, 'names "order"'],
])("mistake %# in a definition is named at the start", async (mistake, message) => {
  const serving = serve({ get, pay: writing(mistake) });
  await expect(serving).rejects.toThrow("The tool pay is not valid");
  await expect(serving).rejects.toThrow(message);
});

/** `fetch` does not let a caller set the Host header. */
const statusOf = (url, headers) =>
  new Promise((resolve, reject) => {
    const json = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    request(url, { method: "POST", headers: { ...json, ...headers } }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on("error", reject)
      .end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }));
  });

test.each([
  [{}, {}, 200],
  [{}, { host: "rebound.example" }, 403],
  [{}, { host: "127.0.0.1.rebound.example" }, 403],
  [{}, { origin: "http://localhost:3000" }, 403],
  [{ token: "right" }, {}, 401],
  [{ token: "right" }, { authorization: "Bearer wrong" }, 401],
  [{ token: "right" }, { authorization: "Bearer right", host: "shop.example" }, 200],
])("a server with %j answers the headers %j with %i", async (options, headers, status) => {
  const url = await serve({ get }, options);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await statusOf(url, headers)).toBe(status);
});

test.each([{ token: undefined }, { token: "" }, { host: "0.0.0.0" }])(
  "%o starts no open server",
  async (options) => {
    await expect(serve({ get }, options)).rejects.toThrow("token");
  },
);
