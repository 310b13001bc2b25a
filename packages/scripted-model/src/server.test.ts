import { afterAll, describe, expect, test } from "vitest";
import { startScriptedModel } from "./server.ts";

const model = await startScriptedModel(() => ({ calls: [{ tool: "t", arguments: {} }] }));
afterAll(() => model.close());

const user = (content) => ({ role: "user", content });
const tool = (name, input_schema = { type: "object" }) => ({ name, input_schema });
const result = (tool_use_id) => ({ type: "tool_result", tool_use_id, content: "ok" });
const BASE = {
  model: "claude-sonnet-5-6",
  max_tokens: 10,
  system: "s",
  tools: [tool("t")],
  messages: [user("hi")],
};

async function post(changes, headers = { authorization: "Bearer k", "anthropic-version": "2026-10-21" }) {
  const body = JSON.stringify({ ...BASE, ...changes });
  const response = await fetch(`${model.url}/v1/messages`, { method: "POST", headers, body });
  return { status: response.status, ...(await response.json()) };
}

const objectOf = (properties) => ({ type: "object", properties, additionalProperties: false });
const formatOf = (schema) => ({ output_config: { format: { type: "json_schema", schema } } });
const many = (count, schema) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, schema]));

test.each([
  [{ temperature: 0 }, "temperature"],
  [{ tool_choice: { type: "any" } }, "forced tool use"],
  [{ thinking: { type: "disabled" } }, "thinking"],
  [{ messages: [user("hi"), { role: "assistant", content: "{" }] }, "prefill"],
  [{ messages: [user(" ")] }, "non-whitespace"],
  [{ messages: [user([result("x")])] }, "has no tool_use"],
  [{ messages: [user("cut \ud83d")] }, "lone surrogate"],
  [{ tools: [tool("a", { type: "object", properties: { $filter: {} } })] }, "$filter"],
  [{ tools: [tool("a.b")] }, "tools.0.name"],
  [{ tools: [tool("a"), tool("a")] }, "unique"],
  [{ tools: [tool("a", { type: "object", anyOf: [] })] }, "anyOf"],
  [
    { system: Array(5).fill({ type: "text", text: "s", cache_control: { type: "ephemeral" } }) },
    "maximum of 4",
  ],
  [formatOf({ type: "object" }), "additionalProperties"],
  [formatOf(objectOf({ n: { type: "integer", minimum: 0 } })), "minimum"],
  [formatOf(objectOf({ n: { oneOf: [] } })), "oneOf"],
  [formatOf(objectOf({ n: { type: "array", minItems: 2 } })), "minItems"],
  [formatOf({ $ref: "#/$defs/a", $defs: { a: objectOf({ a: { $ref: "#/$defs/a" } }) } }), "recursive"],
  [formatOf(objectOf(many(25, { type: "string" }))), "24 optional"],
  [formatOf(objectOf(many(17, { type: ["string", "null"] }))), "16 union"],
])("case %#: a request is refused for $1", async (changes, message) => {
  expect(await post(changes)).toMatchObject({
    status: 400,
    error: { message: expect.stringContaining(message) },
  });
});

test("a missing key and a retired model are refused", async () => {
  expect((await post({}, {})).status).toBe(401);
  expect((await post({ model: "claude-sonnet-4-5" })).status).toBe(404);
});

describe("after a turn with thinking and a call", () => {
  async function next(change) {
    const { content } = await post({});
    const parts = { first: user("hi"), turn: content, reply: [result(content[1].id)], request: {} };
    change(parts);
    const messages = [parts.first, { role: "assistant", content: parts.turn }, user(parts.reply)];
    return (await post({ ...parts.request, messages })).error?.message ?? "accepted";
  }
  const text = { type: "text", text: "hi" };

  test.each([
    ["appending", () => {}, "accepted"],
    [
      "moving a cache marker",
      (parts) => (parts.first = user([{ ...text, cache_control: { type: "ephemeral" } }])),
      "accepted",
    ],
    ["removing all thinking", (parts) => (parts.first = parts.turn.shift() && user("edited")), "accepted"],
    ["editing a message", (parts) => (parts.first = user("edited")), "modified"],
    ["editing the system text", (parts) => (parts.request = { system: "other" }), "modified"],
    ["editing the tools", (parts) => (parts.request = { tools: [tool("t"), tool("u")] }), "modified"],
    ["leaving out the result", (parts) => (parts.reply = [text]), "no tool_result"],
    ["putting text before the result", (parts) => parts.reply.unshift(text), "before any other"],
  ])("%s", async (_name, change, outcome) => {
    expect(await next(change)).toContain(outcome);
  });
});
