import { expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "./server.ts";

const MINUTE = 60_000;
const MARKER = { cache_control: { type: "ephemeral" } };
const HOUR_MARKER = { cache_control: { type: "ephemeral", ttl: "1h" } };

const text = (tokens, letter, marker) => ({ type: "text", text: letter.repeat(4 * tokens), ...marker });
const user = (...content) => [{ role: "user", content }];
const tool = (name) => ({ name, description: "d".repeat(8_000), input_schema: { type: "object" } });
const formatWith = (name) => ({
  type: "json_schema",
  schema: { type: "object", properties: { [name]: { type: "string" } }, additionalProperties: false },
});

async function start(script = () => ({ text: "ok" })) {
  const clock = { ms: 0 };
  const model = await startScriptedModel(script, { now: () => clock.ms });
  onTestFinished(() => model.close());
  async function post(changes) {
    const request = { system: [text(2_000, "s", MARKER)], messages: user(text(10, "u")), ...changes };
    const response = await fetch(`${model.url}/v1/messages`, {
      method: "POST",
      headers: { authorization: "Bearer k", "anthropic-version": "2026-10-21" },
      body: JSON.stringify({ model: "claude-sonnet-5-6", max_tokens: 10, ...request }),
    });
    return response.json();
  }
  /** The tokens that were read, written, and neither. */
  async function bill(changes) {
    const { usage } = await post(changes);
    return [usage.cache_read_input_tokens, usage.cache_creation_input_tokens, usage.input_tokens];
  }
  return { clock, model, post, bill };
}

test("a prefix is written at its marker, and then read whatever follows it", async () => {
  const { bill, model } = await start();
  expect(await bill()).toEqual([0, 2_000, 10]);
  expect(await bill({ messages: user(text(30, "v")) })).toEqual([2_000, 0, 30]);
  expect(model.usageOf(model.requests[1])).toMatchObject({
    cache_read_input_tokens: 2_000,
    output_tokens: 1,
  });
});

test("nothing is written before a marker, and nothing is read without one", async () => {
  const { bill } = await start();
  const system = [text(2_000, "s")];
  expect(await bill({ system, messages: user(text(10, "u", MARKER)) })).toEqual([0, 2_010, 0]);
  expect(await bill({ system, messages: user(text(10, "v", MARKER)) })).toEqual([0, 2_010, 0]);
  expect(await bill({ system })).toEqual([0, 0, 2_010]);
  expect(await bill({ system, ...MARKER })).toEqual([2_010, 0, 0]);
});

test.each([
  [19, [2_000, 19, 0]],
  [20, [0, 2_020, 0]],
])("a marker that is %i blocks after an entry bills %j", async (count, expected) => {
  const { bill } = await start();
  await bill();
  const blocks = Array.from({ length: count }, () => text(1, "b"));
  expect(await bill({ system: [text(2_000, "s")], messages: user(...blocks), ...MARKER })).toEqual(expected);
});

test("a prefix under its model's minimum is not cached", async () => {
  const { bill } = await start();
  expect(await bill({ system: [text(1_023, "s", MARKER)] })).toEqual([0, 0, 1_033]);
  expect(await bill({ system: [text(1_024, "s", MARKER)] })).toEqual([0, 1_024, 10]);
  expect(await bill({ model: "claude-haiku-5-5" })).toEqual([0, 0, 2_010]);
});

test.each([
  [5, MARKER],
  [60, HOUR_MARKER],
])("an entry lasts for %i minutes from its last use", async (minutes, marker) => {
  const { bill, clock } = await start();
  const readAfter = async (ms) => {
    clock.ms += ms;
    return (await bill({ system: [text(2_000, "s", marker)] }))[0];
  };
  await readAfter(0);
  expect(await readAfter(minutes * MINUTE - 1)).toBe(2_000);
  expect(await readAfter(minutes * MINUTE - 1)).toBe(2_000);
  expect(await readAfter(minutes * MINUTE)).toBe(0);
});

test("writes are billed by lifetime, and the longer must come first", async () => {
  const { post } = await start();
  const mixed = await post({
    system: [text(2_000, "s", HOUR_MARKER)],
    messages: user(text(10, "u", MARKER)),
  });
  expect(mixed.usage.cache_creation).toEqual({
    ephemeral_1h_input_tokens: 2_000,
    ephemeral_5m_input_tokens: 10,
  });
  expect((await post({ messages: user(text(10, "u", HOUR_MARKER)) })).error.message).toContain("ttl 1h");
});

test("a request does not find the entries of one whose response has not begun, or that got an error", async () => {
  const waiting = [];
  const { bill, post } = await start(() => new Promise((resolve) => waiting.push(resolve)));
  const answer = async (count, reply) => {
    await expect.poll(() => waiting.length).toBe(count);
    for (const resolve of waiting.splice(0)) resolve(reply);
  };
  await Promise.all([post(), answer(1, { status: 529 })]);
  const [first, second] = await Promise.all([bill(), bill(), answer(2, { text: "ok" })]);
  const [third] = await Promise.all([bill(), answer(1, { text: "ok" })]);
  expect([first[0], second[0], third[0]]).toEqual([0, 0, 2_000]);
});

const IMAGE = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };

test.each([
  ["nothing", {}, "messages"],
  ["a message", { messages: user(text(2_000, "v", MARKER)) }, "system"],
  ["tool_choice", { tool_choice: { type: "none" } }, "system"],
  ["whether there are images", { messages: user(text(2_000, "u", MARKER), IMAGE) }, "system"],
  ["the system text", { system: [text(2_000, "t", MARKER)] }, "tools"],
  ["a tool", { tools: [{ ...tool("b"), ...MARKER }] }, "nothing"],
  ["the model", { model: "claude-opus-5-6" }, "nothing"],
  ["the output format", { output_config: { format: formatWith("b") } }, "nothing"],
  ["the effort", { output_config: { format: formatWith("a"), effort: "low" } }, "nothing"],
])("what is still read after a change of %s", async (_name, change, level) => {
  const { bill } = await start();
  const request = {
    tools: [{ ...tool("a"), ...MARKER }],
    messages: user(text(2_000, "u", MARKER)),
    output_config: { format: formatWith("a") },
  };
  await bill(request);
  const [read] = await bill({ ...request, ...change });
  expect(["nothing", "tools", "system", "messages"][Math.round(read / 2_000)]).toBe(level);
});
