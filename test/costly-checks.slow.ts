import { join } from "node:path";
import { expect, test } from "vitest";
import {
  COSTLY_PATTERN,
  doublingSchema,
  doublingWithDepth,
  nestedLists,
  times,
  unrepeatingText,
  wideSchema,
} from "./support/costly.ts";
import { folderWith, inRepository } from "./support/files.ts";
import { callStep, done, draftStep, goalOf, modelStep, planOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const tool = (name, inputSchema, more) => ({
  name,
  inputSchema,
  annotations: { readOnlyHint: true },
  ...more,
});
const level = (n) => ({ $ref: `#/$defs/${n}` });
const fanningOut = {
  $defs: Object.fromEntries(times(4, (n) => [n, n < 3 ? { anyOf: times(300, () => level(n + 1)) } : {}])),
  ...level(0),
};
const { $defs, $ref } = doublingSchema(36);
const listOfTools = JSON.stringify([
  tool("deep", "DEEP"),
  tool("doubling", { $defs, properties: { a: { $ref } } }),
  tool("fanning", fanningOut),
  tool(
    "echo",
    { type: "object" },
    { outputSchema: { type: "object", properties: { text: { pattern: "^(a+)+$" } } } },
  ),
  tool("wide", wideSchema(1_000)),
  tool("nested", { properties: { a: doublingWithDepth("#/properties/a") } }),
  tool("pay", { type: "object" }, { annotations: {} }),
]).replace('"DEEP"', `${'{"not":'.repeat(20_000)}{}${"}".repeat(20_000)}`);

const stack = useStack({
  config: {
    mcpServers: {
      costly: {
        command: process.execPath,
        args: [
          inRepository("test/support/costly-server.mjs"),
          join(folderWith({ tools: listOfTools }), "tools"),
        ],
      },
    },
    tools: {
      costly__nested: { approval: { note: { matches: COSTLY_PATTERN } } },
      costly__pay: {
        approval: "never",
        confirm: {
          call: { tool: "costly__echo", arguments: { a: { $from: "/arguments/a" } } },
          made_if: {
            type: "json_schema",
            expected: { type: "object", properties: { a: doublingWithDepth("#/properties/a") } },
          },
        },
      },
    },
  },
});

const ONCE = { limits: { max_attempts: 1 } };
const criteriaOf = (type, ...all) => ({
  criteria: all.map((expected, n) => ({ name: `c${n}`, type, expected })),
});
const echo = (args, more) => ({ ...goalOf(callStep("a", "costly__echo", args, more)), ...ONCE });
const verdictOf = async (run) => (await stack.events(run)).findLast(({ verdict }) => verdict).verdict;

test("a goal past a limit becomes a failed run that names it, and a wide schema is simply checked", async () => {
  const hostile = [
    criteriaOf("json_schema", doublingSchema(36)),
    criteriaOf("matches_regex", "a{1000}".repeat(1_200)),
  ];
  for (const [index, criteria] of hostile.entries()) {
    const run_id = `hostile-${index}`;
    await stack.plain.jetstream().publish("tercet.goals", JSON.stringify({ run_id, ...echo({}, criteria) }));
    await expect
      .poll(() => stack.client.wait(run_id).catch(() => undefined))
      .toMatchObject({
        status: "failed",
        reason: expect.stringContaining("criteria[0].expected is too costly to check"),
      });
  }
  expect(
    (await stack.run(echo({ p1: { p1: "x" } }, criteriaOf("json_schema", wideSchema(200))))).status,
  ).toBe("succeeded");
});

test.each([
  ["json_schema", { properties: { a: doublingWithDepth("#/properties/a") } }, nestedLists(40)],
  ["matches_regex", `${COSTLY_PATTERN}|0$`, unrepeatingText(2_000)],
  ["contains_text", `${"a".repeat(300)}b${"a".repeat(20_000)}`, "a".repeat(50_000)],
])("a %s criterion that is too much work fails, and the critic goes on", async (type, expected, a) => {
  const [costly, ordinary] = await Promise.all([
    stack.run(echo({ a }, criteriaOf(type, expected))),
    stack.run(goalOf(modelStep("a"))),
  ]);
  expect([costly.status, ordinary.status]).toEqual(["waiting", "succeeded"]);
  expect((await verdictOf(costly)).criteria_results).toMatchObject([
    { passed: false, actual: expect.stringMatching(/could not be checked.*steps of work/) },
  ]);
});

test("a step's criteria share one limit", async () => {
  const cheapAlone = times(100, () => doublingSchema(14, { type: "object" }));
  const { criteria_results } = await verdictOf(
    await stack.run(echo({ a: 1 }, criteriaOf("json_schema", ...cheapAlone))),
  );
  expect([criteria_results[0].passed, criteria_results.at(-1).passed]).toEqual([true, false]);
});

test("a planner whose schema is past a limit is told so, and tries again", async () => {
  const criteria = [
    { name: "c", type: "json_schema", expected: JSON.stringify(doublingSchema(36)), source: "output" },
  ];
  stack.script({
    planner: (request) =>
      planOf(draftStep("a", JSON.stringify(request).includes("too costly") ? {} : { criteria })),
    executor: () => done("ok"),
  });
  expect((await stack.run({ goal: "Say ok" })).status).toBe("succeeded");
  expect(stack.requestsTo("planner")).toHaveLength(2);
});

test("a tool whose schema cannot be shown to a model is set aside, and its server's others work", async () => {
  const { tools, warnings } = (await stack.client.fleet()).catalogue;
  expect(tools.map(({ name }) => name).filter((name) => name.startsWith("costly"))).toEqual([
    "costly__doubling",
    "costly__echo",
    "costly__wide",
    "costly__nested",
    "costly__pay",
  ]);
  expect(warnings.filter((warning) => warning.includes("set aside"))).toEqual([
    expect.stringMatching(/"deep".* nested beyond the limit of 200/),
    expect.stringMatching(/costly__fanning.* steps of work/),
  ]);
  expect((await stack.run(goalOf(callStep("a", "costly__wide", { p999: { p999: "x" } })))).status).toBe(
    "succeeded",
  );
});

test("arguments that cannot be checked are left to the tool, but a gate that cannot be checked asks", async () => {
  const call = (args) => stack.run(goalOf(callStep("a", "costly__nested", args)));
  expect((await call({ a: nestedLists(40), note: "x" })).status).toBe("succeeded");
  expect((await call({ note: unrepeatingText(2_000) })).status).toBe("waiting");
});

test("a confirm whose made_if runs out of steps is a failed read, which shows nothing either way", async () => {
  const run = await stack.run({ ...goalOf(callStep("a", "costly__pay", { a: nestedLists(40) })), ...ONCE });
  const journal = (await stack.client.record(run.run_id)).journals.flatMap(({ entries }) => entries);
  const confirmations = journal.filter(({ type }) => type === "confirmation");
  expect(confirmations).not.toEqual([]);
  for (const confirmation of confirmations)
    expect(confirmation).toMatchObject({
      ok: false,
      shows_it_was_made: false,
      text: expect.stringMatching(/made_if.*could not be checked.*steps of work/),
    });
});

test("a tool's output schema is not applied, so its patterns cannot hold the executor", async () => {
  expect((await stack.run(echo({ text: `${"a".repeat(100)}!` }))).status).toBe("succeeded");
});
