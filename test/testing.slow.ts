// `tercet/testing` and `tercet/tools` as a user of vitest has them. The manual's pages try them with node:test.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
// The bundles, because a stack starts its services from the bundle's folder.
import {
  accept,
  answer,
  askPerson,
  call,
  carryOn,
  escalate,
  giveUp,
  plan,
  retry,
  startStack,
  step,
  together,
  unchanged,
  waitStep,
} from "../dist/testing.js";
import { Refusal, tool } from "../dist/tools.js";
import { folderWith, inRepository } from "./support/files.ts";
import { callStep, goalOf } from "./support/script.ts";

const paid = [];
const input = z.object({ id: z.string() });
const shop = {
  list: tool({ description: "Lists.", effect: "read", run: () => ["b-1", "b-2"] }),
  get: tool({ description: "Reads.", effect: "read", input, run: ({ id }) => ({ paid: paid.includes(id) }) }),
  pay: tool({
    description: "Pays.",
    input,
    identity: ["id"],
    confirm: { tool: "get", shows: { paid: true } },
    run({ id }) {
      if (id === "refused") throw new Refusal("Not this one.");
      if (id === "broken") throw new Error("Input validation error: from another server");
      paid.push(id);
      if (id === "timeout") throw new Error("504");
      return "Paid.";
    },
  }),
};
const pay = (id) => call("shop__pay", { id });

describe("on one shared stack", () => {
  let stack = {};
  beforeAll(async () => {
    stack = await startStack({
      tools: { shop },
      approve: (request) => request.arguments.id !== "denied",
      config: {
        blueprints: {
          scored: { critic: { rubric: { criteria: { tone: { description: "Polite.", threshold: 7 } } } } },
        },
      },
    });
  });
  beforeEach(() => void paid.splice(0));
  afterAll(() => stack.stop?.());

  function run(script, goal = "Do it", options = {}) {
    stack.setScript(script);
    return stack.run(goal, options);
  }

  test("every builder makes a reply that its role takes", async () => {
    const result = await run(
      {
        planner: [
          plan(
            step("first"),
            step("second", {
              criteria: [{ name: "fits", type: "json_schema", expected: { type: "array" } }],
            }),
          ),
          plan(step("mend", { depends_on: ["first", "second"] })),
        ],
        executor: {
          first: [
            together(pay("wrong"), pay("a-2")),
            together(pay("a-1"), pay("a-2")),
            answer("Paid."),
            answer("Paid both."),
          ],
          second: [giveUp("Not now."), answer([1])],
          mend: [answer({ count: "2" })],
        },
        write_check: [retry("Wrong order."), accept("Right.", { summary: "Pays one." })],
        critic: { first: [retry("Say more."), accept()] },
        final_review: [escalate("Count them."), accept()],
      },
      "Pay both",
    );
    expect(result).toEqual({ mend: { count: "2" } });
    expect(paid).toEqual(["a-1", "a-2"]);
  });

  test("a function plays a batch, and a list that a tool returns is under result", async () => {
    const batch = {
      id: "each",
      description: "Pay",
      for_each: "/steps/list/result",
      criteria: callStep().criteria,
    };
    await run(
      { executor: ({ item, calls }) => (calls.length === 0 ? pay(item) : answer(calls[0].text)) },
      goalOf(callStep("list", "shop__list", {}), batch),
    );
    expect(paid.toSorted()).toEqual(["b-1", "b-2"]);
  });

  test("a rubric's scores decide", async () => {
    const script = {
      executor: [answer("Go away."), answer("Hello.")],
      critic: [accept("Rude.", { scores: { tone: 2 } }), accept()],
    };
    expect(await run(script, { goal: "Greet", blueprint: "scored" })).toEqual({ goal: "Hello." });
  });

  test("the declared confirm settles an error, and the declared identity stops a second run", async () => {
    await run({}, goalOf(callStep("pay", "shop__pay", { id: "timeout" })));
    await expect(run({}, goalOf(callStep("pay", "shop__pay", { id: "timeout" })))).rejects.toThrow(
      /waits for a person.*repeat/s,
    );
    expect(paid).toEqual(["timeout"]);
  });

  test("a refusal counts as not made, and any other error leaves the write in doubt", async () => {
    await run({ executor: [pay("refused"), pay("refused"), answer("It was refused.")] });
    await expect(run({ executor: [pay("broken"), pay("broken")] })).rejects.toThrow("unknown_outcome");
  });

  test("a call that approve denies is not made", async () => {
    await run({ executor: [pay("denied"), answer("It was denied.")] });
    expect(paid).toEqual([]);
  });

  test("a test answers a request itself, and then sees the run to its end", async () => {
    stack.setScript({ planner: [askPerson("Which?"), plan(step("say"))], executor: [answer("That one.")] });
    const runId = await stack.client.submit("Do it");
    expect((await stack.client.wait(runId)).requests).toMatchObject([{ message: "Which?" }]);
    await stack.client.answer(runId, "reply", { text: "That one." });
    expect(await stack.finish(runId)).toMatchObject({ status: "succeeded", output: { say: "That one." } });
  });

  test("a planner plans waits, carries on after one message, and revises after another", async () => {
    const waits = [waitStep("pause", { for: "1ms" }), waitStep("past", { until: "2020-01-01T00:00:00Z" })];
    const scan = waitStep("scan", { signal: "scanned", timeout: "7d" }, { depends_on: ["pause", "past"] });
    stack.setScript({
      planner: [
        plan(...waits, scan, step("refund", { depends_on: ["scan"] })),
        carryOn(),
        plan(unchanged("scan"), step("replace", { depends_on: ["scan"] })),
      ],
      executor: { replace: ({ messages }) => answer(messages) },
    });
    const { client } = stack;
    const runId = await client.submit("Refund it once it is scanned");
    const waitsAfter = (count) => async () => {
      const { waits, tasks, messages } = await client.show(runId);
      return tasks.length === 0 && messages.length === count && waits[0]?.signal;
    };
    for (const [index, text] of ["Hurry.", "Replace it."].entries()) {
      await expect.poll(waitsAfter(index)).toBe("scanned");
      await client.tell(runId, text);
    }
    await expect.poll(waitsAfter(2)).toBe("scanned");
    await client.signal(runId, "scanned");
    expect((await stack.finish(runId)).output).toEqual({ replace: ["Hurry.", "Replace it."] });
  });

  test.each([
    [
      { executor: [answer({ count: 1 })], critic: [escalate("Too few.")] },
      /no turns for the planner.*Too few/s,
    ],
    [{}, "no turns for the executor"],
    [{ executor: [call("shop__list")] }, /script.executor ran out after 1 turn.*The last call was.*b-1/s],
    [{ executor: [answer({ count: "two" })] }, /ran out.*sent back with.*count/s],
    [{ executor: [call("list")] }, /list is not one of the step's tools, which are: shop__list/],
    [{ executor: [call("shop__pay", { id: 7 })] }, /shop__pay does not fit its schema/],
    [
      { planner: [plan(step("a", { depends_on: ["gone"] }))] },
      /refused the last turn of script.planner.*gone/s,
    ],
    [{ executor: () => expect(1, "my own assertion").toBe(2) }, "my own assertion"],
    [{ executor: () => accept() }, "must come from call, together, answer or giveUp"],
  ])("script %#, which does not fit, fails the run with the cause", async (script, message) => {
    await expect(run(script, "Count", { output: z.object({ count: z.number() }) })).rejects.toThrow(message);
  });

  test("a failure ends a wait on the client itself, and is still thrown afterwards", async () => {
    stack.setScript({ executor: [] });
    await expect(stack.client.run("Do it")).rejects.toThrow(/cancelled.*ran out/s);
    expect(() => stack.setScript({})).toThrow("ran out after 0 turns");
  });
});

test("a stack takes nothing from the user's setup, and leaves nothing even when stop throws", async () => {
  const [user, temporary] = [folderWith({ "tercet.yaml": "not: valid" }), folderWith()];
  const settings = {
    TERCET_CONFIG: join(user, "tercet.yaml"),
    TERCET_DATA_DIR: join(user, "data"),
    NATS_URL: "not an address",
    ANTHROPIC_BASE_URL: "not an address",
    SHOP_KEY: "the user's own",
    HOME: user,
    TMPDIR: temporary,
  };
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);
  const server = `
    import { serveStdio, tool } from "${pathToFileURL(inRepository("dist/tools.js"))}";
    process.stdout.write("an unfinished line");
    serveStdio({ env: tool({ description: "Shows.", effect: "read", run() {
      console.log("stray");
      process.stdout.write("{ stray");
      return { given: process.env.GIVEN, home: process.env.HOME };
    } }) });`;
  const noisy = {
    command: process.execPath,
    args: ["--input-type=module", "--eval", server],
    env: { GIVEN: `\${SHOP_KEY:-unset} \${SIZE}` },
  };
  const stack = await startStack({
    tools: { shop },
    config: { mcpServers: { noisy } },
    env: { SIZE: "large", LOG_LEVEL: "debug" },
    script: { executor: [answer("Never asked for.")] },
  });
  onTestFinished(stack.stop);

  expect(await stack.run(goalOf(callStep("env", "noisy__env", {})))).toEqual({
    env: { given: "unset large", home: expect.stringContaining(temporary) },
  });
  await expect.poll(stack.readLog).toContain("stray");
  await expect(stack.stop()).rejects.toThrow("script.executor played 0 of 1 turn");
  expect([readdirSync(user), readdirSync(temporary)]).toEqual([["tercet.yaml"], []]);
});

test("with no approve, a gated call fails the test, and a tool that never returns does not hold up stop", async () => {
  const reached = vi.fn(() => new Promise(() => {}));
  const stuck = tool({ description: "Hangs.", destructive: false, run: reached });
  const stack = await startStack({
    tools: { shop: { ...shop, stuck } },
    script: { executor: [pay("gated")] },
  });
  onTestFinished(stack.stop);
  await expect(stack.run("Pay")).rejects.toThrow("approve: true");

  const running = stack.run(goalOf(callStep("hang", "shop__stuck", {}))).catch((error) => error.message);
  await expect.poll(() => reached).toHaveBeenCalled();
  await stack.stop();
  expect(await running).toContain("stopped before the run had ended");
  expect(stack.requests).not.toEqual([]);
});

test.each([
  [{ tools: shop }, "under a server's name"],
  [{ script: { executer: [] } }, 'no "executer"'],
  [{ script: { executor: answer("One.") } }, "in a list"],
  [
    { script: { final_review: [retry("Again.")] } },
    "script.final_review[0] must come from accept or escalate",
  ],
  [{ config: { providers: {} } }, "reaches no real model"],
  [{ config: { tool: {} } }, 'no field "tool"'],
  [{ tools: { shop }, config: { tools: { shop__refund: { approval: "never" } } } }, "matches no tool"],
])("mistake %# in the options is named, and leaves nothing behind", async (options, message) => {
  const temporary = folderWith();
  vi.stubEnv("TMPDIR", temporary);
  await expect(startStack(options)).rejects.toThrow(message);
  expect(readdirSync(temporary)).toEqual([]);
});
