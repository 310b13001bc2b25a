import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { expect, test } from "vitest";
import { inRepository } from "./support/files.ts";
import {
  afterCalling,
  calling,
  callStep,
  descriptionIn,
  done,
  draftStep,
  goalOf,
  modelStep,
  planOf,
} from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const FOUND = 'Found 1 order.\n[structured content]\n{"orders":[{"id":"A-1","total":40}]}';

const stack = useStack({
  config: {
    mcpServers: {
      orders: {
        command: process.execPath,
        args: [inRepository("test/support/orders-server.mjs")],
        env: { ORDERS_KEY: "sk-orders-0123456789" },
      },
      everything: { command: inRepository("test/node_modules/.bin/mcp-server-everything") },
    },
    tools: {
      orders__refund: {
        confirm: {
          call: { tool: "orders__status" },
          made_if: { type: "matches_regex", expected: "^refunded$" },
        },
      },
    },
    blueprints: { orders_only: { tools: ["orders__*"] } },
  },
});

async function modelCalls(calls, step) {
  stack.script({ executor: (request) => afterCalling(request, ...calls) });
  expect(await stack.run(goalOf(modelStep("a", step)))).toMatchObject({ status: "succeeded" });
  return exchangesOf(stack.requestsTo("executor").at(-1)).map(({ text }) => text);
}

test("the model, the write check, the critic and the checks all see both parts of a result", async () => {
  const criteria = ["^Found 1 order\\.$", "^A-1$", "R-7"].map((expected) => ({
    name: expected,
    type: "matches_regex",
    source: "tool_results",
    expected,
  }));
  const calls = ["find", "decline", "refund"].map((name) => [`orders__${name}`, {}]);
  expect(await modelCalls(calls, { criteria })).toEqual([
    FOUND,
    expect.stringContaining("card_expired"),
    expect.stringMatching(/^\[link to receipt.*\nReceipt R-7\n\[link to lost.*\n\[not read: .*It is gone\]$/),
  ]);
  expect(sectionOf(stack.requestsTo("write_check")[0], "calls")[0].result).toBe(FOUND);
  expect(sectionOf(stack.requestsTo("critic")[0], "calls")).toMatchObject([
    { result: FOUND },
    { succeeded: false },
    {
      succeeded: true,
      confirmation: { shows_it_was_made: true, result: expect.stringMatching(/^refunded.*"refunds":1/s) },
    },
  ]);
});

test("a call step's output is the structured content alone", async () => {
  const run = await stack.run(goalOf(callStep("a", "orders__find", {})));
  expect(run.output).toEqual({ a: { orders: [{ id: "A-1", total: 40 }] } });
});

test("long structured content is shown as an excerpt, and can be read on", async () => {
  stack.script({
    executor(request) {
      const [first, page] = exchangesOf(request);
      if (!first) return calling("orders__find_all", {});
      const [, source] = JSON.stringify(request.messages).match(/with source \\"(\w+)\\"/);
      return page ? done(page.text) : calling("tercet__read_more", { source, offset: 200_000 });
    },
  });
  expect((await stack.run(goalOf(modelStep("a")))).output.a).toContain('a","The last note"]}');
});

test("a server's instructions are bounded, redacted and quoted, for the roles that have its tools", async () => {
  await stack.run({ goal: "Find the order" });
  expect(
    sectionOf(stack.requestsTo("executor")[0], "server_instructions").map(({ server }) => server),
  ).toEqual(["orders", "everything"]);
  stack.script();
  await stack.run({ goal: "Find the order", blueprint: "orders_only" });
  for (const role of ["planner", "executor"]) {
    const [request] = stack.requestsTo(role);
    const [{ text }, ...others] = sectionOf(request, "server_instructions");
    expect([text.length, others]).toEqual([8_001, []]);
    expect(text).toMatch(/^Totals are in cents. The key is \[secret ORDERS_KEY\]. <\/server_instructions>/);
    expect(JSON.stringify(request.system)).not.toContain("cents");
  }
  expect(JSON.stringify(stack.requestsTo("critic"))).not.toContain("cents");
});

test("the critic is shown the instructions of the servers whose calls it judges, and no others", async () => {
  stack.script({
    planner: () => planOf(draftStep("a"), draftStep("b", { depends_on: ["a"] })),
    executor: (request) =>
      descriptionIn(request) === "Do a"
        ? afterCalling(request, ["orders__refund", { id: "A-2" }])
        : undefined,
  });
  await stack.run({ goal: "Refund A-2, and say so" });
  const [a, b] = stack.requestsTo("critic");
  for (const request of [stack.requestsTo("write_check")[0], a, stack.requestsTo("final_review")[0]]) {
    expect(sectionOf(request, "server_instructions")).toEqual([
      { server: "orders", text: expect.stringMatching(/^Totals are in cents/) },
    ]);
    expect(JSON.stringify(request.system)).toContain("<server_instructions>");
  }
  expect(JSON.stringify(b)).not.toContain("server_instructions");
});

test("the everything server's links are followed, and schemas are checked as the server wrote them", async () => {
  const [links, refused] = await modelCalls([
    ["everything__get-resource-links", { count: 2 }],
    ["orders__find", { id: 7 }],
  ]);
  expect(links).toMatch(/Resource 2: This is a plaintext resource created/);
  expect(refused).toMatch(/not made.*must be string/);
  expect(JSON.stringify(stack.requestsTo("executor")[0].tools)).not.toMatch(/x-owner|x-order/);
});

test("a tool that needs tasks or an app is set aside, with a warning", async () => {
  const { tools, warnings } = JSON.parse((await stack.cli(["tools", "--json"])).stdout);
  expect(warnings).toEqual([
    expect.stringMatching(/orders__redraw is set aside: .* user interface/),
    expect.stringMatching(/everything__simulate-research-query is set aside: .* MCP task/),
  ]);
  expect(tools.filter(({ name }) => /redraw|research/.test(name))).toEqual([]);
});
