import { once } from "node:events";
import { createServer } from "node:http";
import { loadProviders } from "@tercet/config";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { parseAnswer } from "../conversation/parse-answer.ts";
import { Claude } from "./claude.ts";
import { DEFAULT_SILENCE_LIMITS } from "./stream-watch.ts";
import { toolUsesOf } from "./tool-uses.ts";

const KEY = "the-key-of-the-gateway";
const REQUEST = {
  choice: { model: "qwen" },
  max_tokens: 64_000,
  system: "Count",
  answer_schema: {},
  tools: [{ name: "pay", input_schema: { type: "object" } }],
  messages: [{ role: "user", content: "x".repeat(30_000) }],
};

async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Makes one call. Gives its ending, or the message of its error. */
function callAt(base_url, { provider = { api_key: KEY }, silenceLimits, ...context } = {}) {
  const providers = { default: { type: "anthropic", base_url, ...provider } };
  return new Claude(loadProviders({ sections: { providers } }, process.env), silenceLimits)
    .call(REQUEST, {
      signal: new AbortController().signal,
      log: { warn() {} },
      price: { input: 2, output: 10 },
      isOptional: true,
      ...context,
    })
    .catch((error) => error.message);
}

/** The gateway has no Models API, and answers each call with this body. */
async function callGateway(body, { status = 200, type = "text/event-stream", ...options } = {}) {
  const url = await serve((request, response) =>
    request.method === "POST"
      ? response.writeHead(status, { "content-type": type, "x-request-id": "req_7" }).end(body)
      : response.writeHead(404).end(),
  );
  return callAt(url, options);
}

const sse = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
const text = (text) => [
  { type: "text", text: "" },
  { type: "text_delta", text },
];
const call = (partial_json) => [
  { type: "tool_use", id: "call_0", name: "pay", input: {} },
  { type: "input_json_delta", partial_json },
];

function eventsOf({
  blocks = [text('{"n": 1}')],
  stop_reason = "end_turn",
  usage: [first, last] = [{ input_tokens: 7, output_tokens: 1 }, { output_tokens: 5 }],
} = {}) {
  return [
    { type: "message_start", message: { type: "message", role: "assistant", content: [], usage: first } },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason }, usage: last },
    { type: "message_stop" },
  ];
}

const answerIn = (turn) => parseAnswer(turn, (value) => ({ ok: true, value })).value;

describe("usage", () => {
  const ZEROS = { input_tokens: 0, output_tokens: 0 };
  const [INPUT, OUTPUT] = [expect.closeTo(10_000, -3), 1_000];

  test.each([
    ["is missing", [], INPUT, OUTPUT],
    ["is null", [null, null], INPUT, OUTPUT],
    ["is empty", [{}, {}], INPUT, OUTPUT],
    ["is all zeros", [ZEROS, ZEROS], INPUT, OUTPUT],
    ["comes only at the start", [{ input_tokens: 7, output_tokens: 1 }], 7, OUTPUT],
    ["has only the output", [undefined, { output_tokens: 5 }], INPUT, 5],
    ["comes only at the end", [ZEROS, { input_tokens: 7, output_tokens: 5 }], 7, 5],
    ["was all cached", [{ input_tokens: 0, cache_read_input_tokens: 7 }, { output_tokens: 5 }], 7, 5],
  ])("that %s is estimated where it must be", async (_name, usage, input_tokens, output_tokens) => {
    const turn = await callGateway(sse(eventsOf({ usage, blocks: [text("x".repeat(3_000))] })));
    expect(turn).toMatchObject({ type: "turn", usage: { input_tokens, output_tokens } });
    expect(turn.usage.cost_usd).toBeGreaterThan(0);
  });
});

describe("an answer that is not a stream", () => {
  test.each([
    ["text/html", "<!doctype html>\n<html><head><title>Sign in</title><script>a<b</script>", "Sign in"],
    ["application/json", '{"error":"Unexpected endpoint or method."}', "Unexpected endpoint or method."],
    ["application/json", '{"type":"message","content":[{"type":"text","text":"Hi"}]}', "passes streams on"],
    ["text/plain", `${KEY} is not known`, "[secret] is not known"],
  ])("is named, and is neither counted nor sent again: %s %s", async (type, body, quoted) => {
    const message = await callGateway(body, { type, isOptional: false });
    expect(message).toMatch(/did not answer with a stream of the Messages API.*check .*req_7/);
    expect(message).toContain(quoted);
    expect(message).not.toContain("<");
  });

  test("is named when it is another API's stream", async () => {
    const body = 'data: {"object":"chat.completion.chunk","choices":[]}\n\ndata: [DONE]\n\n';
    expect(await callGateway(body)).toMatch(/did not answer with a stream.*chat\.completion\.chunk/);
  });
});

test.each([
  ["has the wrong content type", (body) => body, "text/html"],
  ["ends with [DONE]", (body) => `${body}data: [DONE]\n\n`],
  ["has comments, and CRLF", (body) => `: waiting\n\n${body}`.replaceAll("\n", "\r\n")],
  ["does not name its events", (body) => body.replace(/^event: .*\n/gm, "")],
  ["has no blank line at its end", (body) => body.trimEnd()],
])("a stream that %s is read", async (_name, change, type) => {
  expect(answerIn(await callGateway(change(sse(eventsOf())), { type }))).toEqual({ n: 1 });
});

test("an empty text after the answer is passed over", async () => {
  const turn = await callGateway(sse(eventsOf({ blocks: [text('{"n": 1}'), text("\n")] })));
  expect(answerIn(turn)).toEqual({ n: 1 });
});

test.each([
  ["", ""],
  [sse(eventsOf().slice(0, 3)), ""],
  [sse(eventsOf().slice(0, 3)), 'event: content_block_delta\ndata: {"type":"content_'],
])("a stream that ends early says so (%#)", async (start, rest) => {
  expect(await callGateway(start + rest)).toMatchObject({
    cause: "broke",
    reason: expect.stringContaining("the stream ended before the answer did"),
  });
});

describe("an error in another shape", () => {
  const begun = sse(eventsOf().slice(0, 3));

  test.each([
    ['data: {"error":{"message":"It failed.","type":"None","code":"500"}}', "broke"],
    ['data: {"error":{"message":"It failed.","type":"None","code":"400"}}', "refused"],
    ['event: error\ndata: {"error":{"message":"It failed.","type":"upstream","code":429}}', "broke"],
    ['event: error\ndata: {"error":"It failed."}', "broke"],
  ])("inside a stream is read: %s", async (event, cause) => {
    expect(await callGateway(`${begun}${event}\n\n`)).toMatchObject({
      cause,
      reason: expect.stringContaining("gave no whole answer: It failed."),
    });
  });

  test("that is a web page is named by its title", async () => {
    const page = "<html>\n<head><title>Access denied</title><style>p { margin: 0 }</style></head></html>";
    expect(await callGateway(page, { status: 403 })).toContain('403: a web page, "Access denied" Request id');
  });

  test.each([
    [400, '{"error":"It failed."}'],
    [403, '{"detail":"It failed."}'],
    [429, '{"error":{"message":"It failed.","type":"budget_exceeded","code":"429"}}'],
    [429, '{"error":{"message":"It failed.","code":"insufficient_quota"}}'],
  ])("with the status %i is read, and not waited out: %s", async (status, body) => {
    expect(await callGateway(body, { status, isOptional: false, signal: AbortSignal.timeout(900) })).toBe(
      `The provider default answered ${status}: It failed. Request id: req_7`,
    );
  });
});

describe("a call of a tool", () => {
  const callsIn = async (json, stop_reason = "tool_use") =>
    toolUsesOf(await callGateway(sse(eventsOf({ blocks: [call(json)], stop_reason }))));

  test("is made when the gateway ends the turn with end_turn", async () => {
    expect(await callsIn('{"to": "a"}', "end_turn")).toEqual([
      { call_id: "call_0", tool: "pay", arguments: { to: "a" } },
    ]);
  });

  test.each(['{"to": "a", "only": ["b", "c', '{"to": "a", "amount": 10', '"{\\"to\\": 1}"'])(
    "is not made with the arguments %s",
    async (json) => {
      expect(await callsIn(json)).toMatchObject([{ problem: expect.stringContaining("JSON object") }]);
    },
  );

  test.each(["", "null"])("may have %j for no arguments", async (json) => {
    expect(await callsIn(json)).toEqual([{ call_id: "call_0", tool: "pay", arguments: {} }]);
  });
});

describe("a redirect", () => {
  test.each([302, 307])("with %i takes neither the key nor the prompt to another server", async (status) => {
    const elsewhere = vi.fn((_request, response) => response.end());
    const location = await serve(elsewhere);
    const url = await serve((_request, response) => response.writeHead(status, { location }).end());
    const message = await callAt(url, { provider: { headers: { "x-api-key": KEY } } });
    expect(elsewhere).not.toHaveBeenCalled();
    expect(message).toContain(`${new URL(location).host}, to which ${new URL(url).host} redirected`);
  });

  test("within the server is followed", async () => {
    const url = await serve(({ url }, response) =>
      url.endsWith("/")
        ? response.end(sse(eventsOf()))
        : response.writeHead(307, { location: `${url}/` }).end(),
    );
    expect(answerIn(await callAt(url))).toEqual({ n: 1 });
  });
});

test.each([{ api_key: KEY }, { headers: { "x-api-key": KEY } }, {}])(
  "a gateway with %j gets none of the environment's credentials",
  async (provider) => {
    vi.stubEnv("ANTHROPIC_AUTH_TOKEN", "first-party");
    vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "Authorization: Bearer first-party\r\nX-Api-Key: first-party");
    const received = [];
    const url = await serve(({ headers }, response) => {
      received.push(headers);
      response.end(sse(eventsOf()));
    });
    expect(answerIn(await callAt(url, { provider }))).toEqual({ n: 1 });
    expect(JSON.stringify(received)).not.toContain("first-party");
    expect(JSON.stringify(received.at(-1)).includes(KEY)).toBe(Object.keys(provider).length > 0);
  },
);

test("a proxy that is slow to fail is named, and is not taken for a stalled call", async () => {
  const proxy = createServer().listen(0, "127.0.0.1");
  proxy.on("connect", (_request, socket) => socket.end("HTTP/1.1 504 Gateway Timeout\r\n\r\n"));
  await once(proxy, "listening");
  onTestFinished(() => proxy.close());
  vi.stubEnv("https_proxy", `http://127.0.0.1:${proxy.address().port}`);
  const silenceLimits = { ...DEFAULT_SILENCE_LIMITS, reportStallMs: 0 };
  expect(await callAt("https://gateway.example.test", { silenceLimits })).toEqual(
    expect.stringContaining("the proxy answered with 504"),
  );
});
