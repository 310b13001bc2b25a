import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { describe, expect, test } from "vitest";
import { folderWith } from "./support/files.ts";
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
import { useStack } from "./support/stack.ts";

const stack = useStack({ env: { TERCET_LEASE_MS: "1000" } });

/** A tool call that holds until the test lets it go. */
function gate() {
  const path = join(folderWith(), "open");
  return { path, open: () => writeFileSync(path, ""), close: () => rmSync(path) };
}

const reached = (key) => expect.poll(() => stack.ledger(key)).not.toEqual([]);
const forEver = () => new Promise(() => {});

async function replace(service, signal = "SIGKILL") {
  await stack.latest(service).stop(signal);
  await stack.serve(service);
}

const journalOf = async (runId) =>
  (await stack.client.stages(runId)).find(({ role }) => role === "executor").journal;

describe("after SIGKILL", () => {
  test("an attempt resumes at its tool call: no finished turn or call is made again", async () => {
    const held = gate();
    const calls = [
      ["ledger__pay", { key: "paid" }],
      ["ledger__look", { key: "held", hold_until: held.path }],
    ];
    stack.script({ executor: (request) => afterCalling(request, ...calls) });
    const runId = await stack.client.submit(goalOf(modelStep("a")));
    await reached("held");
    await stack.latest("executor").stop("SIGKILL");
    held.open();
    await stack.serve("executor");

    expect(await stack.client.wait(runId)).toMatchObject({ status: "succeeded", steps: [{ attempts: 1 }] });
    expect(stack.requestsTo("executor").map((request) => exchangesOf(request).length)).toEqual([0, 1, 2]);
    expect(stack.ledger("paid")).toHaveLength(1);
    const [first, again] = stack.ledger("held").map(({ idempotency_key }) => idempotency_key);
    expect(again).toBe(first);
    expect(first).not.toBe(stack.ledger("paid")[0].idempotency_key);
  });

  test("a write with no result waits for a person, who may say done, repeat or fail", async () => {
    const held = gate();
    const choices = ["done", "repeat", "fail"];
    const pay = (key) => ({
      run_id: key,
      ...goalOf(callStep("a", "ledger__pay", { key, hold_until: held.path })),
    });
    for (const choice of choices) await stack.client.submit(pay(choice));
    for (const choice of choices) await reached(choice);
    await replace("executor");
    held.open();

    const endings = [];
    for (const choice of choices) {
      const waiting = await stack.client.wait(choice);
      expect(waiting.requests).toMatchObject([
        { kind: "unknown_outcome", call: { tool: "ledger__pay", arguments: { key: choice } } },
      ]);
      expect(stack.ledger(choice)).toHaveLength(1);
      endings.push([(await stack.answer(waiting, choice)).status, stack.ledger(choice).length]);
    }
    expect(endings).toEqual([
      ["succeeded", 1],
      ["succeeded", 2],
      ["failed", 1],
    ]);
    expect(stack.ledger("repeat")[1].idempotency_key).toBe(stack.ledger("repeat")[0].idempotency_key);
  });
});

test("a frozen worker that wakes after being replaced starts no further tool", async () => {
  const frozen = stack.latest("executor");
  stack.script({
    executor(request) {
      if (stack.requestsTo("executor").length === 1) frozen.child.kill("SIGSTOP");
      return afterCalling(request, ["ledger__pay", { key: "fenced" }]);
    },
  });
  const runId = await stack.client.submit(goalOf(modelStep("a")));
  await expect.poll(() => stack.requestsTo("executor")).toHaveLength(1);
  await stack.serve("executor");
  expect((await stack.client.wait(runId)).status).toBe("succeeded");

  // It wakes with a turn in its socket that asks for the payment.
  frozen.child.kill("SIGCONT");
  await frozen.printed("Another worker has taken over");
  await frozen.stop();
  expect(stack.ledger("fenced")).toHaveLength(1);
});

describe("on SIGTERM", () => {
  test("the write in hand is finished, the next is left, and the task is handed back", async () => {
    const held = gate();
    const calls = [{ key: "in hand", hold_until: held.path }, { key: "left" }].map((args) => ({
      tool: "ledger__pay",
      arguments: args,
    }));
    stack.script({ executor: (request) => (exchangesOf(request).length === 0 ? { calls } : undefined) });
    const runId = await stack.client.submit(goalOf(modelStep("a")));
    await reached("in hand");
    const stopping = stack.latest("executor");
    stopping.child.kill("SIGTERM");
    await stopping.printed("stopping");
    const later = await stack.client.submit(goalOf(callStep("a", "ledger__pay", { key: "new task" })));
    held.open();
    expect((await stopping.done).code).toBe(0);
    expect([...stack.ledger("left"), ...stack.ledger("new task")]).toEqual([]);
    expect((await journalOf(runId)).slice(-2).map(({ type }) => type)).toEqual([
      "tool_result",
      "handed_back",
    ]);

    await stack.serve("executor", { TERCET_GRACE_MS: "100" });
    for (const id of [runId, later]) expect((await stack.client.wait(id)).status).toBe("succeeded");
    expect(["in hand", "left"].map((key) => stack.ledger(key).length)).toEqual([1, 1]);
  });

  test("a write that outlasts the grace period has an unknown outcome", async () => {
    const runId = await stack.client.submit(
      goalOf(callStep("a", "ledger__pay", { key: "endless", hold_until: "/never" })),
    );
    await reached("endless");
    await stack.latest("executor").stop();
    await stack.serve("executor", { TERCET_GRACE_MS: "3600000" });
    expect((await stack.client.wait(runId)).requests).toMatchObject([{ kind: "unknown_outcome" }]);
  });

  test("a task that waits for the model is handed back, however long the grace period", async () => {
    stack.script({ executor: forEver });
    const runId = await stack.client.submit(goalOf(modelStep("a")));
    await expect.poll(() => stack.requestsTo("executor")).toHaveLength(1);
    stack.script();
    await replace("executor", "SIGTERM");
    expect((await stack.client.wait(runId)).status).toBe("succeeded");
  });
});

describe("a write that is asked for again", () => {
  const rejectingOnce = (request) =>
    verdictOf(request, sectionOf(request, "step").attempt === 1 ? "retry" : "accept");
  const mustPay = [{ name: "paid", type: "tool_called", expected: "ledger__pay", source: "output" }];

  test("by a rejected call step is answered from the record", async () => {
    const criteria = [{ name: "never", type: "contains_text", expected: "absent" }];
    const run = await stack.run(goalOf(callStep("a", "ledger__pay", { key: "call step" }, { criteria })));
    expect(run.steps[0].history[2].result).toMatchObject({
      output: { tool: "pay" },
      evidence: [expect.stringContaining("from the record")],
    });
    expect(stack.ledger("call step")).toHaveLength(1);
  });

  test("in a new plan waits for a person, whose done counts it as called", async () => {
    stack.script({
      planner: () => planOf(draftStep("anew", { criteria: mustPay })),
      executor: (request) => afterCalling(request, ["ledger__pay", { key: "replanned" }]),
      critic: (request) => verdictOf(request, descriptionIn(request) === "Do a" ? "escalate" : "accept"),
    });
    const run = await stack.answer(await stack.run(goalOf(modelStep("a"))), "done");
    expect(run.output.anew).toMatch(/^\[This call was not made.*\npay replanned done\n/);
    expect(stack.ledger("replanned")).toHaveLength(1);
  });

  test.each([
    ["deny", 1, "A person denied this call, and it was not made. They said: Noted"],
    ["approve", 2, "done"],
  ])("in other words waits for a person, who may %s it", async (choice, payments, toldToModel) => {
    const pay = (request) => [
      "ledger__pay",
      { key: choice, note: sectionOf(request, "feedback") ? "We apologise" : "Sorry" },
    ];
    stack.script({ executor: (request) => afterCalling(request, pay(request)), critic: rejectingOnce });
    const waiting = await stack.run(goalOf(modelStep("a")));
    expect(waiting.requests).toMatchObject([
      {
        kind: "approval",
        cause: "repeat",
        call: { arguments: { note: "We apologise" } },
        message: expect.stringContaining("Sorry"),
      },
    ]);
    expect(stack.ledger(choice)).toHaveLength(1);
    expect((await stack.answer(waiting, choice, { text: "Noted" })).output.a).toContain(toldToModel);
    expect(stack.ledger(choice)).toHaveLength(payments);
  });
});

test("a provider's outage is shown, outlasts many leases, and uses no attempt", async () => {
  stack.script({ critic: () => ({ status: 529, retry_after_s: 0.2 }) });
  const runId = await stack.client.submit(goalOf(modelStep("a")));
  await expect
    .poll(async () => (await stack.cli(["show", runId])).stdout)
    .toContain("The critic is backing off. The Claude API answered 529");
  stack.script();
  expect(await stack.client.wait(runId)).toMatchObject({ status: "succeeded", steps: [{ attempts: 1 }] });
  expect(stack.requestsTo("executor")).toEqual([]);
  expect(await stack.client.deadLetters()).toEqual([]);
});

test("a task that keeps killing its worker raises a review, harms no other, and can be sent again", async () => {
  const [cure, held, fuse] = [gate(), gate(), gate()];
  const look = (args) => stack.client.submit(goalOf(callStep("a", "ledger__look", args)));
  const bystander = await look({ key: "bystander", hold_until: held.path });
  const poison = await look({ key: "poison", hold_until: fuse.path, kill_parent_until: cure.path });
  for (let deaths = 1; deaths <= 4; deaths++) {
    // The bystander dies with the poison twice, and then gets a turn alone.
    if (deaths <= 2) await expect.poll(() => stack.ledger("bystander")).toHaveLength(deaths);
    else held.open();
    fuse.open();
    await stack.latest("executor").done;
    fuse.close();
    stack.launch("executor");
  }
  fuse.open();

  expect((await stack.client.wait(poison)).requests).toMatchObject([
    { kind: "review", message: expect.stringContaining("4 workers in a row") },
  ]);
  expect((await stack.client.wait(bystander)).status).toBe("succeeded");
  const [letter, other] = JSON.parse((await stack.cli(["dead", "--json"])).stdout);
  expect([letter, other]).toMatchObject([{ service: "executor", run_id: poison }, undefined]);

  cure.open();
  expect((await stack.cli(["dead", "resend", String(letter.id)], { env: stack.envOf("admin") })).code).toBe(
    0,
  );
  expect(await stack.client.wait(poison)).toMatchObject({ status: "succeeded", steps: [{ attempts: 1 }] });
  expect((await stack.cli(["dead"])).stderr).toContain("no dead letters");
});
