import { setTimeout } from "node:timers/promises";
import { askerOf, exchangesOf, startScriptedModel } from "@tercet/scripted-model";
import { expect, onTestFinished, test } from "vitest";
import { DEFAULT_PRICES } from "../../packages/config/src/prices.ts";
import { batchGoal, GROUPINGS, nextCalls, retailRoles, retailServer, ticketGoal } from "../support/retail.ts";
import { callsFor, replyTo } from "../support/retail-data.mjs";
import { callStep, goalOf } from "../support/script.ts";
import { stackForOneTest } from "../support/sharing.ts";
import { startPlainLoop } from "./plain-loop.ts";

// Tercet, with its default settings, beside one plain loop. Both have the same model, policy, tools and turns.

const MODEL = "claude-sonnet-5-6";
const { input, output, cache_read = input / 10, cache_write = input * 1.25 } = DEFAULT_PRICES[MODEL];
const TOOL_DELAY_MS = 200;
const REPLY_DELAY_MS = 300;
const DELAY_PER_OUTPUT_CHARACTER_MS = 0.5;
const BATCH = Array.from({ length: 40 }, (_, index) => index + 1);
/** The default of `max_parallel_steps`. */
const LOOPS_AT_ONCE = 8;

const slowly = (script) => async (request) => {
  const reply = script(request);
  await setTimeout(REPLY_DELAY_MS + JSON.stringify(reply).length * DELAY_PER_OUTPUT_CHARACTER_MS);
  return reply;
};

async function startTercet(group, env) {
  const stack = await stackForOneTest({ config: { mcpServers: { shop: retailServer(env) } } });
  const roles = Object.entries(retailRoles(group)).map(([role, script]) => [role, slowly(script)]);
  stack.script(Object.fromEntries(roles));
  // This needs no model, and ends once the tool server is up, as the plain loop's is before it is timed.
  await stack.run(goalOf(callStep("list", "shop__list_products", {})));
  return {
    model: stack.model,
    run: async (goal) => expect((await stack.run(goal)).status).toBe("succeeded"),
  };
}

async function startLoop(group, env) {
  const model = await startScriptedModel(
    slowly((request) => {
      const numbers = [...request.messages[0].content[0].text.matchAll(/"T-(\d+)"/g)].map(([, n]) =>
        Number(n),
      );
      const calls = nextCalls(
        numbers.flatMap((n) => group(callsFor(n))),
        exchangesOf(request).length,
      );
      return calls ? { calls } : { text: numbers.map(replyTo).join("\n\n") };
    }),
  );
  const loop = await startPlainLoop({ baseURL: model.url, model: MODEL, server: retailServer(env) });
  onTestFinished(() => Promise.all([loop.close(), model.close()]));
  return { model, run: loop.run };
}

const startBoth = async (group, env = {}) => {
  const serverEnv = { TOOL_DELAY_MS: String(TOOL_DELAY_MS), ...env };
  return [await startLoop(group, serverEnv), await startTercet(group, serverEnv)];
};

function billOf(model, requests) {
  const sum = (field) => requests.reduce((total, request) => total + model.usageOf(request)[field], 0);
  const [read, written] = [sum("cache_read_input_tokens"), sum("cache_creation_input_tokens")];
  const [uncached, out] = [sum("input_tokens"), sum("output_tokens")];
  const allInput = read + written + uncached;
  return {
    calls: requests.length,
    tokens: allInput + out,
    "cached %": Math.round((100 * read) / allInput),
    cents:
      Math.round((read * cache_read + written * cache_write + uncached * input + out * output) / 100) / 100,
    "cents, no cache": Math.round((allInput * input + out * output) / 100) / 100,
  };
}

async function measure({ model, run }, work) {
  const [before, startedMs] = [model.requests.length, performance.now()];
  await work(run);
  const seconds = Math.round((performance.now() - startedMs) / 100) / 10;
  const requests = model.requests.slice(before);
  expect(model.refusals).toEqual([]);
  const roles = [...new Set(requests.map(askerOf))].map((role) => [
    `  ${role}`,
    billOf(
      model,
      requests.filter((request) => askerOf(request) === role),
    ),
  ]);
  return { total: { ...billOf(model, requests), seconds }, roles: Object.fromEntries(roles) };
}

function print(title, loops, tercet) {
  const ratiosTo = ({ total }) =>
    Object.fromEntries(
      ["tokens", "cents", "cents, no cache", "seconds"].map((field) => [
        field,
        Math.round((100 * tercet.total[field]) / total[field]) / 100,
      ]),
    );
  const rowsOf = (name, row) => Object.entries(loops).map(([key, loop]) => [name(key), row(loop)]);
  console.log(`\n${title}`);
  console.table({
    ...Object.fromEntries(rowsOf(String, ({ total }) => total)),
    Tercet: tercet.total,
    ...tercet.roles,
    ...Object.fromEntries(rowsOf((key) => `Tercet / ${key}`, ratiosTo)),
  });
}

async function compareTickets(title, [loop, tercet]) {
  for (const [n, cache] of [
    [1, "an empty cache"],
    [2, "after another ticket"],
  ]) {
    const work = (run) => run(ticketGoal(n));
    print(`${title}, ${cache}`, { "plain loop": await measure(loop, work) }, await measure(tercet, work));
  }
}

test.each(Object.keys(GROUPINGS))("a ticket, %s", async (name) => {
  await compareTickets(`A ticket, ${name}`, await startBoth(GROUPINGS[name]));
});

test("a ticket, among hundreds of tools", async () => {
  const sides = await startBoth(GROUPINGS["several reads a turn"], { OTHER_TOOLS: "1" });
  await compareTickets("A ticket among 315 tools, several reads a turn", sides);
});

test("a batch", async () => {
  const group = GROUPINGS["several reads a turn"];
  const [loop, tercet] = await startBoth(group);
  const asOneGoal = (run) => run(batchGoal(BATCH));
  const oneByOne = (run) => {
    const left = [...BATCH];
    const work = async () => {
      while (left.length > 0) await run(ticketGoal(left.shift()));
    };
    return Promise.all(Array.from({ length: LOOPS_AT_ONCE }, work));
  };
  const loops = {
    "one loop for all": await measure(loop, asOneGoal),
    "a loop for each": await measure(
      await startLoop(group, { TOOL_DELAY_MS: String(TOOL_DELAY_MS) }),
      oneByOne,
    ),
  };
  print(
    `A batch of ${BATCH.length}, several reads a turn, an empty cache`,
    loops,
    await measure(tercet, asOneGoal),
  );
});
