import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { describe, expect, test } from "vitest";
import { BANK_RULES, openBank } from "./support/bank.ts";
import {
  afterCalling,
  callStep,
  done,
  draftStep,
  goalOf,
  modelStep,
  planOf,
  verdictOf,
  writeVerdictOf,
} from "./support/script.ts";
import { statuses, useStack } from "./support/stack.ts";

const bank = openBank();
const stack = useStack({
  env: { TERCET_LEASE_MS: "1000" },
  config: {
    mcpServers: { bank: bank.server, gated: bank.server },
    tools: { ...BANK_RULES, gated__pay: { approval: "always" }, bank__click: { effect: "idempotent" } },
    blueprints: { unchecked: { critic: { check_writes: false } }, mechanical: { judging: "checks" } },
  },
});

const amountsPaid = (order) => bank.payments(order).map(({ amount }) => amount);
const proposedIn = (request) => sectionOf(request, "proposed_calls");
const pay = (order, amount, more) => ["bank__pay", { order, amount, ...more }];
const oneStep = (more) => ({ ...goalOf(modelStep("a")), ...more });

/** Rejects any call that pays more than 50. */
const careful = (request) =>
  proposedIn(request).some((call) => call.arguments.amount > 50)
    ? writeVerdictOf(request, "retry", { reason: "Only 50 is due." })
    : writeVerdictOf(request, "accept");

/** Asks for all of these calls in its first turn. */
const atOnce =
  (...calls) =>
  (request) =>
    exchangesOf(request).length > 0
      ? done("Done")
      : { calls: calls.map(([tool, args]) => ({ tool, arguments: args })) };

test("a wrong refund is stopped, the model is told why, and the bank has only the right one", async () => {
  stack.script({
    executor: (request) =>
      afterCalling(request, ["bank__status", { order: "o1" }], pay("o1", 500), pay("o1", 50)),
    write_check: careful,
  });
  const run = await stack.run(oneStep({ goal: "Refund o1" }));
  expect([run.status, amountsPaid("o1")]).toEqual(["succeeded", [50]]);
  expect(exchangesOf(stack.requestsTo("executor").at(-1))[1]).toMatchObject({
    ok: false,
    text: expect.stringContaining("Only 50 is due."),
  });

  const [first, second] = stack.requestsTo("write_check");
  expect([sectionOf(first, "goal"), sectionOf(first, "calls"), first.tools]).toMatchObject([
    "Refund o1",
    [{ result: "o1 is open" }],
    undefined,
  ]);
  expect(sectionOf(first, "tools")).toMatchObject([{ name: "bank__pay", input_schema: { type: "object" } }]);
  expect(sectionOf(second, "calls")[1]).toMatchObject({ stopped_by_write_check: true, succeeded: false });
  expect(run.steps[0].history).toMatchObject([
    { write_checks: [{ verdict: "retry" }, { verdict: "accept" }], writes: [{ arguments: { amount: 50 } }] },
  ]);
  expect(run.usage_by_role.critic.model_calls).toBe(3);

  expect((await stack.cli(["show", run.run_id])).stdout).toMatch(
    /write check 1: retry, so not made: Only 50 is due.\n.*"amount":500/,
  );
  expect((await stack.cli(["events", run.run_id])).stdout).toMatch(
    /stopped +a: The write check stopped bank__pay .*500/,
  );
  expect((await stack.cli(["replay", run.run_id])).code).toBe(0);
});

describe("the calls of one turn", () => {
  test("are checked once, without its reads, and are all stopped if one is wrong", async () => {
    stack.script({
      executor: atOnce(pay("o2", 5), ["bank__status", { order: "o2" }], pay("o3", 500), ["bank__nope", {}]),
      write_check: careful,
    });
    await stack.run(oneStep());
    expect(
      stack
        .requestsTo("write_check")
        .map((request) => proposedIn(request).map((call) => call.arguments.order)),
    ).toEqual([["o2", "o3"]]);
    expect([amountsPaid("o2"), amountsPaid("o3")]).toEqual([[], []]);
  });

  test("count as one rejection, and not as failures of their tool", async () => {
    const turn = (amount) => ({
      calls: ["g1", "g2", "g3", "g4"].map((order) => ({ tool: "bank__pay", arguments: { order, amount } })),
    });
    stack.script({
      executor: (request) => [turn(500), turn(400), turn(5)][exchangesOf(request).length / 4],
      write_check: careful,
    });
    expect(await stack.run(oneStep())).toMatchObject({ status: "succeeded", steps: [{ attempts: 1 }] });
    expect([
      amountsPaid("g4"),
      JSON.stringify(stack.requestsTo("executor").at(-1).messages).includes("Warning"),
    ]).toEqual([[5], false]);
  });

  test.for([
    ["approves", "approve", undefined, 1],
    ["denies", "deny", undefined, 2],
    ["changes", "approve", { order: "edited", amount: 1 }, 2],
  ])(
    "when a person %s the first, the second is checked only as often as it needs",
    async ([name, choice, edited, checks]) => {
      const notice = `notice after one ${name}`;
      stack.script({
        executor: atOnce(["gated__pay", { order: name, amount: 5 }], ["bank__click", { order: notice }]),
        write_check: (request) => writeVerdictOf(request, sectionOf(request, "calls") ? "retry" : "accept"),
      });
      await stack.answer(await stack.run(oneStep()), choice, { arguments: edited });
      expect([stack.requestsTo("write_check").length, bank.payments(notice).length]).toEqual([
        checks,
        2 - checks,
      ]);
    },
  );
});

test("the critic's sentence is on the approval, as text, and a rejected call never reaches a person", async () => {
  const summary = "Pays 50 to the buyer of o4,\n\u001b[2Jas the receipt shows.";
  stack.script({
    executor: (request) =>
      afterCalling(
        request,
        ["gated__pay", { order: "o4", amount: 500 }],
        ["gated__pay", { order: "o4", amount: 50 }],
      ),
    write_check: (request) => ({ answer: { ...careful(request).answer, calls: [{ number: 1, summary }] } }),
  });
  const run = await stack.run(oneStep());
  expect(run.requests).toMatchObject([{ id: "q1", call: { arguments: { amount: 50 } }, summary }]);
  await expect
    .poll(async () => (await stack.client.inbox()).find(({ run_id }) => run_id === run.run_id)?.summary)
    .toBe(summary);
  const { stdout } = await stack.cli(["show", run.run_id]);
  expect([
    /Critic: Pays 50 to the buyer of o4, .*as the receipt shows/.test(stdout),
    stdout.includes("\u001b"),
  ]).toEqual([true, false]);
  expect([(await stack.answer(run, "approve")).status, amountsPaid("o4")]).toEqual(["succeeded", [50]]);
});

test("three rejected writes end the attempt, and the next attempt is told of them", async () => {
  stack.script({
    executor: (request) =>
      sectionOf(request, "feedback")
        ? afterCalling(request, pay("o5", 50))
        : afterCalling(request, ...[100, 200, 300, 40].map((amount) => pay("o5", amount))),
    write_check: careful,
  });
  const run = await stack.run(oneStep());
  expect([run.status, amountsPaid("o5")]).toEqual(["succeeded", [50]]);
  expect(run.steps[0].history[0].result).toMatchObject({
    status: "failed",
    error: expect.stringContaining("3 rejected writes"),
  });
  expect(sectionOf(stack.requestsTo("executor").at(-1), "feedback")[0].text).toMatch(
    /"amount":100.*Only 50 is due/,
  );
});

test("an escalated write goes to the planner, with no second verdict", async () => {
  stack.script({
    executor: (request) =>
      sectionOf(request, "step").description === "Do a" ? afterCalling(request, pay("o6", 5)) : undefined,
    write_check: (request) => writeVerdictOf(request, "escalate", { reason: "o6 is charged back." }),
  });
  const run = await stack.run(oneStep());
  expect([statuses(run), amountsPaid("o6"), stack.requestsTo("critic").length]).toEqual([
    { only: "accepted" },
    [],
    1,
  ]);
  expect(sectionOf(stack.requestsTo("planner")[0], "why_revise")).toEqual([
    expect.stringMatching(/bank__pay.*o6 is charged back/),
  ]);
});

test.for([
  ["an error", () => ({ status: 401 })],
  ["an answer that is no verdict", () => ({ text: "Looks fine" })],
  ["an acceptance without its sentence", (request) => writeVerdictOf(request, "accept", { calls: [] })],
])("%s allows nothing, and a person can have the check made again", async ([order, write_check]) => {
  const executor = (request) => afterCalling(request, pay(order, 5));
  stack.script({ executor, write_check });
  const run = await stack.run(oneStep());
  expect(run.requests).toMatchObject([{ cause: "fault", choices: ["retry", "replan", "skip", "fail"] }]);
  expect(amountsPaid(order)).toEqual([]);
  stack.script({ executor });
  expect(await stack.answer(run, "retry")).toMatchObject({ status: "succeeded", steps: [{ attempts: 1 }] });
  expect(amountsPaid(order)).toEqual([5]);
});

test("a check survives the death of its critic, and of the executor that proposed the write", async () => {
  const executor = (request) => afterCalling(request, pay("o7", 5));
  stack.script({ executor, write_check: () => new Promise(() => {}) });
  const runId = await stack.client.submit(oneStep());
  await expect.poll(() => stack.requestsTo("write_check")).toHaveLength(1);
  expect(await stack.client.show(runId)).toMatchObject({ tasks: [{ kind: "write_check", role: "critic" }] });
  await Promise.all(["critic", "executor"].map((service) => stack.latest(service).stop("SIGKILL")));
  expect(amountsPaid("o7")).toEqual([]);
  stack.script({ executor });
  await Promise.all(["critic", "executor"].map((service) => stack.serve(service)));
  expect([
    (await stack.client.wait(runId)).status,
    amountsPaid("o7"),
    stack.requestsTo("executor").length,
  ]).toEqual(["succeeded", [5], 1]);
});

test("a run whose budget is spent before the check makes no write", async () => {
  stack.script({ executor: (request) => afterCalling(request, pay("o8", 5)) });
  const run = await stack.run(oneStep({ limits: { max_tokens: 100 } }));
  expect([run.status, amountsPaid("o8"), stack.requestsTo("write_check")]).toEqual(["failed", [], []]);
});

test.for([
  ["a blueprint turns it off", oneStep({ blueprint: "unchecked" })],
  ["no model judges", oneStep({ blueprint: "mechanical" })],
  ["a person wrote the call", goalOf(callStep("a", ...pay("a person wrote the call", 500)))],
])("there is no check if %s", async ([order, goal]) => {
  stack.script({ executor: (request) => afterCalling(request, pay(order, 500)), write_check: careful });
  await stack.run(goal);
  expect([amountsPaid(order), stack.requestsTo("write_check")]).toEqual([[500], []]);
});

test("it is shown the writes of other steps, and is not asked about a call that is answered from the record", async () => {
  stack.script({
    executor: (request) => afterCalling(request, pay("o10", 5)),
    critic: (request) => verdictOf(request, sectionOf(request, "step").attempt === 1 ? "retry" : "accept"),
  });
  await stack.run(goalOf(callStep("first", ...pay("o9", 5)), modelStep("a")));
  expect(stack.requestsTo("write_check").map((request) => sectionOf(request, "writes_made"))).toMatchObject([
    [{ arguments: { order: "o9" } }],
  ]);
  expect(amountsPaid("o10")).toEqual([5]);
});

describe("after a write's error", () => {
  const failing = (order) => pay(order, 5, { mishaps: ["fails_before"] });
  const clearing = (request) => writeVerdictOf(request, "accept", { changed_nothing: [1] });

  test("the check can clear a different call, if it finds that nothing changed", async () => {
    stack.script({
      executor: (request) => afterCalling(request, failing("e1"), pay("e1", 6)),
      write_check: clearing,
    });
    expect([(await stack.run(oneStep())).status, amountsPaid("e1")]).toEqual(["succeeded", [6]]);
    expect(sectionOf(stack.requestsTo("write_check")[1], "errored_writes")).toEqual([1]);
  });

  test.for([
    ["it only accepts the call", "e2", pay("e2", 6), undefined, "approval"],
    ["the call is the same write", "e3", failing("e3"), clearing, "unknown_outcome"],
  ])("a person is still asked if %s", async ([_name, order, again, write_check, kind]) => {
    stack.script({ executor: (request) => afterCalling(request, failing(order), again), write_check });
    expect((await stack.run(oneStep())).requests).toMatchObject([
      { kind, earlier_writes: [{ outcome: "unknown" }] },
    ]);
    expect(amountsPaid(order)).toEqual([]);
  });
});

test("after a replan for harm, a write that was approved is not made, and a write in doubt is still settled", async () => {
  const doubted = pay("h1", 5, { mishaps: ["fails_after"] });
  const calls = {
    "Do doubt": [doubted, doubted, pay("h2", 5)],
    "Do approved": [["gated__pay", { order: "h3" }]],
  };
  stack.script({
    executor: (request) =>
      calls[sectionOf(request, "step").description] &&
      afterCalling(request, ...calls[sectionOf(request, "step").description]),
    critic: (request) =>
      sectionOf(request, "step").description === "Do a"
        ? { answer: { ...verdictOf(request, "accept").answer, harm: "It paid twice." } }
        : undefined,
  });
  const free = { depends_on: [] };
  let run = await stack.run(
    goalOf(
      modelStep("doubt", free),
      modelStep("approved", free),
      callStep("gate", "gated__pay", { order: "h0" }, free),
      modelStep("a"),
    ),
  );
  for (const [find, choice] of [
    [({ step_id }) => step_id === "gate", "approve"],
    [({ step_id }) => step_id === "approved", "approve"],
    [({ cause }) => cause === "harm", "replan"],
    [({ step_id }) => step_id === "doubt", "done"],
  ])
    run = await stack.answer(run, choice, { request: run.requests.find(find).id });
  expect([run.status, ...["h1", "h2", "h3"].map((order) => bank.payments(order).length)]).toEqual([
    "succeeded",
    1,
    0,
    0,
  ]);
  const [planning] = stack.requestsTo("planner");
  expect(sectionOf(planning, "writes_made").map(({ outcome }) => outcome)).toEqual([
    "succeeded",
    "succeeded",
  ]);
  expect(sectionOf(planning, "why_revise")[0]).toContain("It paid twice.");
});

describe("a step's writes", () => {
  const offeredIn = ({ tools }) => tools.map(({ name }) => name).filter((name) => name.startsWith("bank__"));

  test.for([
    [[], []],
    [["bank__{refund,click}"], ["bank__refund", "bank__click"]],
    [
      ["bank__*refund", "!bank__line_*"],
      ["bank__refund", "bank__checked_refund"],
    ],
  ])("%j offer only those, and no other can be called by name", async ([writes, offered]) => {
    const order = `writes ${writes}`;
    stack.script({ executor: (request) => afterCalling(request, pay(order, 5)) });
    await stack.run(goalOf(modelStep("a", { writes })));
    const last = stack.requestsTo("executor").at(-1);
    expect(offeredIn(last).sort()).toEqual([...offered, "bank__status", "bank__find"].sort());
    expect([exchangesOf(last)[0].text, amountsPaid(order)]).toEqual([
      expect.stringContaining("bank__pay changes things"),
      [],
    ]);
  });

  test("are refused at once if they cannot be matched", async () => {
    const writes = ["{*,".repeat(40) + "}".repeat(40)];
    await expect(stack.client.submit(goalOf(modelStep("a", { writes })))).rejects.toThrow(
      "writes[0] is too costly",
    );
  });

  test("hold for a call step too", async () => {
    const run = await stack.run(goalOf(callStep("a", ...pay("read-only call", 5), { writes: [] })));
    expect([run.requests[0].message, amountsPaid("read-only call")]).toEqual([
      expect.stringContaining("may only read"),
      [],
    ]);
  });

  test("are corrected when the planner leaves out a tool that it requires, or names none that exists", async () => {
    const criteria = [{ name: "paid", type: "tool_called", expected: "bank__pay", source: "output" }];
    stack.script({
      planner: ({ messages }) =>
        messages.length > 1 ? undefined : planOf(draftStep("a", { criteria, writes: ["bank_pay"] })),
    });
    await stack.run("Pay");
    const [first, second] = stack.requestsTo("planner");
    expect(first.output_config.format.schema.properties.steps.items.required).toContain("writes");
    expect(second.messages.at(-1).content[0].text).toMatch(
      /"bank_pay" in writes, which matches none.*"bank__pay".*add it to writes/s,
    );
  });
});
