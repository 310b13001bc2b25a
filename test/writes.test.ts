import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { afterAll, describe, expect, test } from "vitest";
import { BANK_RULES, openBank, serveBank } from "./support/bank.ts";
import { openBrowser } from "./support/browser.ts";
import { startGateway } from "./support/gateway.ts";
import {
  afterCalling,
  callStep,
  descriptionIn,
  draftStep,
  goalOf,
  modelStep,
  planOf,
  verdictOf,
} from "./support/script.ts";
import { statuses, useStack } from "./support/stack.ts";

const bank = openBank({ lateMs: 1_000 });
const remote = await serveBank(bank);
afterAll(remote.close);

const stack = useStack({
  config: {
    mcpServers: Object.fromEntries([
      ...["bank", "gated", "hasty", "brief", "local"].map((name) => [name, bank.server]),
      ["remote", { url: remote.url }],
    ]),
    tools: {
      ...BANK_RULES,
      bank__line_refund: { identity: ["order", "note"] },
      brief__checked_refund: { identity_window: "1ms" },
      "gated__*": { approval: "always" },
      "hasty__*": { timeout: "300ms" },
      brief__refund: { identity_window: "1ms" },
      local__refund: { identity_window: "run" },
    },
  },
});

const paying = (tool, args, more) => ({ ...goalOf(callStep("a", tool, args)), ...more });
const batchOf = (tool, input) => ({
  ...goalOf(callStep("each", tool, { order: { $from: "/item" } }, { for_each: "/input" })),
  input,
});
const timesPaid = (order) => bank.payments(order).length;
const REPEAT = { kind: "approval", cause: "repeat", choices: ["approve", "deny", "done"] };

function modelCalling(...calls) {
  stack.script({ executor: (request) => afterCalling(request, ...calls) });
  return stack.run(goalOf(modelStep("a")));
}

const toldToModel = () => exchangesOf(stack.requestsTo("executor").at(-1));

async function expectToReplay({ run_id }) {
  const { code, stdout, stderr } = await stack.cli(["replay", run_id]);
  expect(code, stdout + stderr).toBe(0);
}

describe("a tool that writes and then reports an error", () => {
  test("is not called again by a call step, and a repeat carries the same key", async () => {
    const run = await stack.run(paying("bank__pay", { order: "e1", mishaps: ["fails_after"] }));
    expect([timesPaid("e1"), run.requests]).toMatchObject([1, [{ kind: "review", cause: "attempts" }]]);

    const asking = await stack.answer(run, "retry");
    expect(asking.requests).toMatchObject([
      { kind: "unknown_outcome", message: expect.stringContaining("504 Gateway Timeout") },
    ]);
    expect(timesPaid("e1")).toBe(1);
    expect((await stack.answer(run, "repeat", { request: "q2" })).status).toBe("succeeded");
    const [first, second] = bank.payments("e1");
    expect(second.key).toBe(first.key);
  });

  test("is not called again by a model, and its repeat cannot be approved in bulk", async () => {
    const pay = ["gated__pay", { order: "e2", mishaps: ["fails_after"] }];
    const run = await stack.answer(await modelCalling(pay, pay), "approve");
    expect(run.requests).toMatchObject([{ kind: "unknown_outcome" }]);
    expect(toldToModel()[0].text).toContain("may have been made");
    expect((await stack.cli(["answer", run.run_id, "--all", "--yes"])).code).toBe(2);
    expect((await stack.answer(run, "done")).status).toBe("succeeded");
    expect(timesPaid("e2")).toBe(1);
  });

  test("is not called again in other words without a person", async () => {
    const args = { order: "e3", mishaps: ["fails_after"] };
    const run = await modelCalling(["bank__pay", args], ["bank__pay", { ...args, note: "Again" }]);
    expect([timesPaid("e3"), run.requests]).toMatchObject([1, [REPEAT]]);
  });

  test("counts as made for later runs, once a person has said that it was", async () => {
    const refunding = paying("bank__refund", { order: "e5", mishaps: ["fails_after"] });
    await stack.answer(await stack.answer(await stack.run(refunding), "retry"), "done");
    expect((await stack.run(refunding)).requests).toMatchObject([REPEAT]);
  });

  test("lets no other call past its gate when a person says that it was not made", async () => {
    const small = await stack.run(
      paying("gated__refund", { order: "e6", amount: 5, mishaps: ["fails_before"] }),
    );
    await stack.answer(small, "approve");
    const large = await stack.run(paying("gated__refund", { order: "e6", amount: 5_000 }));
    expect((await stack.answer(large, "repeat")).requests).toMatchObject([
      { kind: "approval", cause: "call" },
    ]);
    expect(timesPaid("e6")).toBe(0);
    expect([(await stack.answer(large, "approve")).status, timesPaid("e6")]).toEqual(["succeeded", 1]);
  });

  test("is named in the ending of a run that fails", async () => {
    const run = await stack.run(paying("bank__pay", { order: "e4", mishaps: ["fails_after"] }));
    expect((await stack.answer(run, "fail")).reason).toContain("It is not known whether this write happened");
  });
});

describe("a write that is known not to have been made is tried again without asking", () => {
  test.each([
    ["the tool says so", "bank__refund", "declines"],
    ["the operator says so", "bank__honest_pay", "fails_before"],
    ["its parameters were refused", "bank__refund", "invalid_params"],
  ])("when %s", async (order, tool, mishap) => {
    const run = await stack.run(paying(tool, { order, mishaps: [mishap] }));
    expect([run.status, run.answers, timesPaid(order)]).toEqual(["succeeded", [], 1]);
  });

  test("when the server answers 429", async () => {
    remote.refusals.push(...Array(4).fill({ status: 429, headers: { "retry-after": "0" } }));
    const run = await stack.run(paying("remote__refund", { order: "n1" }));
    expect([run.status, run.steps[0].attempts, timesPaid("n1")]).toEqual(["succeeded", 1, 1]);
    await expectToReplay(run);
  });

  test("and the model is told if the wait would be too long", async () => {
    remote.refusals.push({ status: 429, headers: { "retry-after": "86400" } });
    const pay = ["remote__refund", { order: "n2" }];
    expect((await modelCalling(pay, pay)).status).toBe("succeeded");
    expect(toldToModel()).toMatchObject([{ text: expect.stringMatching(/not made.*429/) }, { ok: true }]);
  });

  test("but a 502 may have come after the write", async () => {
    remote.refusals.push({ status: 502 });
    const run = await stack.run(paying("remote__refund", { order: "n3" }));
    expect(run.requests).toMatchObject([{ kind: "unknown_outcome" }]);
  });
});

describe("one order is paid once", () => {
  test.each(["refund", "pay"])("by a batch with duplicates, through %s", async (tool) => {
    const order = `batch-${tool}`;
    const run = await stack.run(batchOf(`bank__${tool}`, [order, order, `${order}-other`, order]));
    expect([timesPaid(order), timesPaid(`${order}-other`)]).toEqual([1, 1]);
    expect(run.requests).toMatchObject([REPEAT, REPEAT]);
    for (const { id } of run.requests) await stack.client.answer(run.run_id, "done", { request: id });
    expect([(await stack.client.wait(run.run_id)).status, timesPaid(order)]).toEqual(["succeeded", 1]);
    await expectToReplay(run);
  });

  test("by duplicates that a person approved in bulk", async () => {
    const run = await stack.run(batchOf("gated__refund", ["bulk", "bulk"]));
    expect((await stack.cli(["answer", run.run_id, "--all", "--yes"])).stderr).toContain("Answered 2");
    expect((await stack.client.wait(run.run_id)).requests).toMatchObject([REPEAT]);
    expect(timesPaid("bulk")).toBe(1);
  });

  test("by two steps of a plan, though they are identical", async () => {
    const run = await stack.run(
      goalOf(...["a", "b"].map((id) => callStep(id, "bank__refund", { order: "s" }))),
    );
    expect([timesPaid("s"), run.requests]).toMatchObject([1, [REPEAT]]);
  });

  test("by two calls of one attempt", async () => {
    const run = await modelCalling(
      ["bank__refund", { order: "twice" }],
      ["bank__refund", { order: " TWICE", note: "Again" }],
    );
    expect([timesPaid("twice"), timesPaid(" TWICE"), run.requests]).toMatchObject([1, 0, [REPEAT]]);
  });

  test("by a model that rewords a repeat which a person denied", async () => {
    const pay = (note) => ["bank__pay", { order: "denied", note }];
    const run = await stack.answer(await modelCalling(pay("Sorry"), pay("Sorry"), pay("Apologies")), "deny");
    expect([timesPaid("denied"), run.requests]).toMatchObject([1, [{ kind: "approval", cause: "denied" }]]);
  });

  test("by many runs at once, and each of the others is shown the write", async () => {
    await stack.serve("executor");
    const runs = await Promise.all(
      [1, 2, 3, 4, 5, 6].map((amount) => stack.run(paying("bank__refund", { order: "race", amount }))),
    );
    const [winner, ...others] = runs.toSorted((a, b) => a.requests.length - b.requests.length);
    const [{ amount }, second] = bank.payments("race");
    expect([winner.status, second]).toEqual(["succeeded", undefined]);
    const shown = { run_id: winner.run_id, arguments: { amount }, reply: "Receipt for race" };
    const message = expect.stringMatching(new RegExp(`${winner.run_id}.*Receipt for race`, "s"));
    expect(others).toMatchObject(
      Array(5).fill({ requests: [{ ...REPEAT, message, earlier_writes: [shown] }] }),
    );

    expect((await stack.answer(others[0], "done")).output.a).toContain("Receipt for race");
    await expectToReplay(others[0]);
    await stack.answer(others[1], "approve");
    expect(new Set(bank.payments("race").map(({ key }) => key)).size).toBe(2);
    // This approval was given without knowing of the second payment.
    expect((await stack.answer(others[2], "approve")).requests).toMatchObject([REPEAT]);
    expect(timesPaid("race")).toBe(2);
  });

  test("when a person edits one of two duplicates, and approves the other in bulk", async () => {
    const run = await stack.run(batchOf("gated__pay", ["half", "half"]));
    await stack.answer(run, "approve", { request: "q1", arguments: { order: "half", amount: 40 } });
    await stack.cli(["answer", run.run_id, "--all", "--yes"]);
    expect([(await stack.client.wait(run.run_id)).requests, timesPaid("half")]).toMatchObject([[REPEAT], 1]);
  });

  test("by a call that leaves out a part of its identity", async () => {
    await stack.run(paying("bank__line_refund", { order: "lines", note: "line 1" }));
    const run = await stack.run(paying("bank__line_refund", { order: "lines" }));
    expect([timesPaid("lines"), run.requests]).toMatchObject([
      1,
      [{ ...REPEAT, choices: ["approve", "deny"] }],
    ]);
    expect((await stack.answer(run, "approve")).status).toBe("succeeded");
  });

  test("when a person edits a call to name it", async () => {
    await stack.run(paying("gated__refund", { order: "paid" })).then((run) => stack.answer(run, "approve"));
    const run = await stack.run(paying("gated__refund", { order: "unpaid" }));
    const asking = await stack.answer(run, "approve", { arguments: { order: "paid" } });
    expect(asking.requests).toMatchObject([{ ...REPEAT, call: { arguments: { order: "paid" } } }]);
    expect(timesPaid("paid")).toBe(1);
    await stack.answer(run, "approve");
    expect([timesPaid("paid"), timesPaid("unpaid")]).toEqual([2, 0]);
  });

  test("by runs of two scopes, which learn only that there was a write", async () => {
    const args = { order: "scoped", note: "private", mishaps: ["fails_after"] };
    await stack.run(paying("bank__refund", args, { scope: "acme", run_id: "of-acme" }));
    const run = await stack.run(paying("bank__refund", { order: "scoped" }, { scope: "globex" }));
    expect([timesPaid("scoped"), run.requests]).toMatchObject([1, [REPEAT]]);
    expect((await stack.answer(run, "done")).status).toBe("succeeded");
    const [{ key }] = bank.payments("scoped");
    expect(JSON.stringify(await stack.client.record(run.run_id))).not.toMatch(
      new RegExp(`acme|private|Gateway|${key}`),
    );

    await stack.answer(
      await stack.run(paying("bank__refund", { order: "scoped" }, { scope: "initech" })),
      "approve",
    );
    expect(bank.payments("scoped")[1].key).not.toBe(key);
  });
});

describe("a second write is made without asking", () => {
  test.each(["brief", "local"])("by another run, outside the identity_window of %s", async (server) => {
    for (const _ of [1, 2]) await stack.run(paying(`${server}__refund`, { order: server }));
    expect(timesPaid(server)).toBe(2);
    const batch = await stack.run(batchOf(`${server}__refund`, Array(2).fill(`${server}-batch`)));
    expect(batch.requests).toMatchObject([REPEAT]);
  });

  test("by identical call steps that a person wrote", async () => {
    const restart = (id) => callStep(id, "bank__pay", { order: "meant" }, { depends_on: [] });
    expect((await stack.run(goalOf(...["a", "b", "c"].map(restart)))).status).toBe("succeeded");
    expect(timesPaid("meant")).toBe(3);
  });

  test("to a repeatable tool", async () => {
    const click = ["bank__click", { order: "button" }];
    expect([(await modelCalling(click, click)).status, timesPaid("button")]).toEqual(["succeeded", 2]);
  });
});

test("the console shows a possible repeat with the earlier write, keeps it out of a bulk approval, and can count it", async (context) => {
  const first = await stack.run(paying("bank__refund", { order: "shown" }));
  const { run_id } = await stack.run(paying("bank__refund", { order: "shown" }));
  const { page, complaints } = await openBrowser(context);
  await page.goto((await startGateway(stack)).linkTo(`/runs/${run_id}`));
  const card = page.getByRole("article", { name: `Request q1 of ${run_id}` });
  await card.getByRole("link", { name: `a of ${first.run_id}` }).waitFor();
  expect([await card.textContent(), await card.getByRole("checkbox").count()]).toEqual([
    expect.stringContaining("Receipt for shown"),
    0,
  ]);
  await card.getByRole("button", { name: "It was done" }).click();
  await expect.poll(async () => (await stack.client.show(run_id)).status).toBe("succeeded");
  expect([timesPaid("shown"), complaints]).toEqual([1, []]);
});

test("a revised plan's second restart is put to a person, and never answered from the record", async () => {
  stack.script({
    planner: () => planOf(draftStep("configure"), draftStep("again", { depends_on: ["configure"] })),
    executor: (request) =>
      ["Do restart", "Do again"].includes(descriptionIn(request))
        ? afterCalling(request, ["bank__pay", { order: "api" }])
        : undefined,
    critic: (request) => verdictOf(request, descriptionIn(request) === "Do check" ? "escalate" : "accept"),
  });
  const run = await stack.run(goalOf(modelStep("restart"), modelStep("check")));
  expect([statuses(run).again, run.requests]).toMatchObject(["waiting", [REPEAT]]);
  expect([(await stack.answer(run, "approve")).status, timesPaid("api")]).toEqual(["succeeded", 2]);
});

describe("confirm", () => {
  test.each([
    ["bank", "fails_after"],
    ["hasty", "answers_late"],
  ])("settles a write that %s %s, without a person", async (server, mishap) => {
    const run = await stack.run(paying(`${server}__checked_refund`, { order: mishap, mishaps: [mishap] }));
    expect([run.status, run.answers, timesPaid(mishap)]).toEqual(["succeeded", [], 1]);
    expect(run.steps[0].history).toMatchObject([{ writes: [{ outcome: "succeeded" }] }]);
    await expectToReplay(run);
  });

  test("runs after a write that succeeded, as evidence for the critic", async () => {
    const run = await modelCalling(["bank__checked_refund", { order: "c1" }]);
    expect(sectionOf(stack.requestsTo("critic")[0], "calls")).toMatchObject([
      { confirmation: { tool: "bank__status", result: "c1 is refunded", shows_it_was_made: true } },
    ]);
    await expectToReplay(run);
  });

  test("leaves a write that it cannot see to a person, and looks again before a repeat", async () => {
    const run = await stack.run(paying("hasty__checked_refund", { order: "c2", mishaps: ["writes_late"] }));
    await expect.poll(() => timesPaid("c2")).toBe(1);
    // On a slow machine the write has landed before the first look.
    const ended = run.status === "waiting" ? await stack.answer(run, "repeat") : run;
    expect([ended.status, timesPaid("c2")]).toEqual(["succeeded", 1]);
  });

  test("never shows that a write was not made", async () => {
    const pay = ["bank__checked_refund", { order: "c3", mishaps: ["fails_before"] }];
    const run = await modelCalling(pay, pay);
    expect(run.requests).toMatchObject([
      { kind: "unknown_outcome", message: expect.stringContaining("c3 is open") },
    ]);
    expect([(await stack.answer(run, "repeat")).status, timesPaid("c3")]).toEqual(["succeeded", 1]);
  });

  test("does not take a refund that Tercet no longer knows of for a new one", async () => {
    const refunding = paying("brief__checked_refund", { order: "c5", mishaps: ["", "fails_before"] });
    await stack.run(refunding);
    const second = await stack.run(refunding);
    expect([second.requests, timesPaid("c5")]).toMatchObject([[{ kind: "review" }], 1]);
    await expectToReplay(second);
  });

  test("does not take a first refund for a second", async () => {
    const args = { order: "c4", mishaps: ["", "fails_before"] };
    await stack.run(paying("bank__checked_refund", args));
    const second = await stack.answer(await stack.run(paying("bank__checked_refund", args)), "approve");
    expect(second.requests).toMatchObject([{ kind: "review" }]);
  });
});

test("two turns with the same tool-call id each run with their own arguments", async () => {
  const call = (order) => ({ id: "call_0", tool: "bank__refund", arguments: { order } });
  const turns = [{ calls: [call("id-1")] }, { calls: [call("id-2"), call("id-3")] }];
  stack.script({ executor: (request) => turns.shift() ?? afterCalling(request) });
  expect((await stack.run(goalOf(modelStep("a")))).status).toBe("succeeded");
  expect(["id-1", "id-2", "id-3"].map(timesPaid)).toEqual([1, 1, 1]);
});
