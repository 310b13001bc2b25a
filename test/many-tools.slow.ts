import { correctionOf, exchangesOf, sectionOf } from "@tercet/scripted-model";
import { expect, test } from "vitest";
import { expectToReplayOn } from "./support/replay.ts";
import { GROUPINGS, retailRoles, retailServer, ticketGoal } from "./support/retail.ts";
import { afterCalling, done, draftStep, goalOf, modelStep, planOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({
  config: {
    mcpServers: { shop: retailServer({ OTHER_TOOLS: "1" }) },
    tools: { shop__issue_gift_card: { approval: "always" } },
    blueprints: {
      default: { tools: ["shop__*", "!shop__get_employee"] },
      small: { tools: ["shop__*_order", "shop__get_customer"] },
    },
  },
});

const OWN_TOOLS = ["tercet__find_tools", "tercet__call_tool", "tercet__read_more"];
const GIFT = { customer_id: "customer_1", order_id: "#W0000011", amount: 5 };
const find = (query) => ["tercet__find_tools", { query }];
const callFound = (tool, args) => ["tercet__call_tool", { tool, arguments: args }];
const offeredNames = () =>
  stack
    .requestsTo("executor")
    .at(-1)
    .tools.map(({ name }) => name);
const exchanges = () => exchangesOf(stack.requestsTo("executor").at(-1));
const stepFields = (request) => request.output_config.format.schema.properties.steps.items.properties;

test("the planner reads a line about each tool, and a step is offered those that it names", async () => {
  stack.script(retailRoles(GROUPINGS["several reads a turn"]));
  expect((await stack.run(ticketGoal(1))).status).toBe("succeeded");
  const [request] = stack.requestsTo("planner");
  expect(sectionOf(request, "catalogue")).toHaveLength(314);
  expect(sectionOf(request, "catalogue")).toContainEqual({
    name: "shop__cancel_order",
    effect: "write",
    description: "Cancels a pending order and refunds its total.",
  });
  expect(Object.keys(stepFields(request)).slice(-2)).toEqual(["tools", "estimated_time_ms"]);
  expect(offeredNames()).toHaveLength(7 + OWN_TOOLS.length);
});

test("a small catalogue, and a written step that names no tools, are given whole", async () => {
  await stack.run({ goal: "Look", blueprint: "small" });
  const [request] = stack.requestsTo("planner");
  expect(sectionOf(request, "catalogue")[0]).toHaveProperty("input_schema");
  expect(stepFields(request)).not.toHaveProperty("tools");
  expect(offeredNames()).not.toContain("tercet__find_tools");

  await stack.run(goalOf(modelStep("a")));
  expect(offeredNames()).toHaveLength(314 + 1);
});

test("the planner is told of a name that is no tool, and of a write that its step may not make", async () => {
  const tools = ["shop__get_ordr", "shop__cancel_order"];
  stack.script({
    planner: (request) => planOf(draftStep("a", { writes: [], tools: correctionOf(request) ? [] : tools })),
  });
  expect((await stack.run({ goal: "Look" })).status).toBe("succeeded");
  expect(correctionOf(stack.requestsTo("planner")[1])).toMatch(
    /"shop__get_ordr" in tools.*"shop__cancel_order".*add it to writes/s,
  );
  expect(offeredNames()).toEqual(OWN_TOOLS);
});

test("a found write is checked, approved, recorded and guarded against a repeat under its own name", async () => {
  const gift = callFound("shop__issue_gift_card", GIFT);
  const calls = [find("goodwill gift card"), gift, ["shop__issue_gift_card", GIFT]];
  const tool_calls_made = ["tercet__find_tools", "tercet__call_tool", "shop__issue_gift_card"];
  stack.script({
    executor: (request) =>
      exchangesOf(request).length < calls.length
        ? afterCalling(request, ...calls)
        : done("Sent", { tool_calls_made }),
  });
  const waiting = await stack.run(goalOf(modelStep("a", { tools: ["shop__get_order"] })));
  const call = { tool: "shop__issue_gift_card", arguments: GIFT };
  expect(waiting.requests).toMatchObject([{ kind: "approval", call }]);
  const [check] = stack.requestsTo("write_check");
  expect(sectionOf(check, "proposed_calls")).toMatchObject([call]);
  expect(sectionOf(check, "tools")).toMatchObject([
    { name: call.tool, input_schema: { required: Object.keys(GIFT) } },
  ]);

  const repeating = await stack.answer(waiting, "approve");
  expect(repeating.requests).toMatchObject([{ earlier_writes: [call], call }]);
  const run = await stack.answer(repeating, "deny");
  expect(run.status).toBe("succeeded");
  expect(run.steps[0].history).toMatchObject([{ writes: [{ ...call, outcome: "succeeded" }] }]);
  expect(JSON.parse(exchanges()[0].text).tools[0].name).toBe(call.tool);
  expect(offeredNames()).toEqual(["shop__get_order", ...OWN_TOOLS]);
  await expectToReplayOn(stack, run);
});

test("what the step's writes, the blueprint or a schema rules out can be neither found nor called", async () => {
  const calls = [
    find(""),
    callFound("shop__issue_gift_card", GIFT),
    callFound("shop__get_employee", { id: "1", filter: "", fields: [] }),
    callFound("shop__get_order", { order_id: 7 }),
    callFound("shop__get_order", '{"order_id":"#W11"}'),
    callFound("tercet__call_tool", { tool: "shop__issue_gift_card", arguments: GIFT }),
    callFound("shop__get_order", { order_id: "#W11" }),
  ];
  stack.script({ executor: (request) => afterCalling(request, ...calls) });
  await stack.run(goalOf(modelStep("a", { tools: [], writes: [] })));
  const [listing, ...others] = exchanges().map(({ text }) => text);
  expect(listing).toContain("shop__get_order");
  expect(listing).not.toMatch(/shop__issue_gift_card|shop__get_employee"/);
  expect(others).toEqual(
    [
      "this step may only read",
      "There is no tool shop__get_employee.\nLook for it with tercet__find_tools.",
      "order_id",
      'takes "tool"',
      'takes "tool"',
      '"status":"delivered"',
    ].map((text) => expect.stringContaining(text)),
  );
  expect(exchanges().map(({ ok }) => ok)).toEqual([true, false, false, false, false, false, true]);
});

test("what a search shows is no evidence", async () => {
  stack.script({ executor: (request) => afterCalling(request, find("cancel order")) });
  const criteria = [{ name: "refunded", type: "contains_text", expected: "refunds", source: "tool_results" }];
  const run = await stack.run(goalOf(modelStep("a", { tools: [], criteria })));
  expect(exchanges()[0].text).toContain("refunds");
  expect(run.steps[0].history[0].verdict).toMatchObject({ verdict: "retry", judged_by: "checks" });
  expect(sectionOf(stack.requestsTo("critic")[0], "warning")).toContain("No successful tool call");
});
