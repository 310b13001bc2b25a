import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { exchangesOf } from "@tercet/scripted-model";
import { describe, expect, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { calling, callStep, descriptionIn, done, goalOf, modelStep } from "./support/script.ts";
import { lookGoal, newLatch, stackForOneTest, submitAll, untilIdle } from "./support/sharing.ts";

const env = { TERCET_CONCURRENCY: "2", TERCET_GRACE_MS: "0" };
const statusesOf = (runs) => [...new Set(runs.map(({ status }) => status))];
const heldGoal = (key, latch, tool = "ledger__look") =>
  goalOf(callStep("a", tool, { key, hold_until: latch.path }));
const untilCalls = (stack, count) => expect.poll(() => stack.ledger().length).toBe(count);
const untilQueued = ({ client }, count) =>
  expect.poll(async () => (await client.status()).queued_runs).toBe(count);

describe("other runs finish while many wait", () => {
  const config = { blueprints: { default: {}, other: { executor: { model: "claude-haiku-5-5" } } } };
  const isStuck = (request) => descriptionIn(request) === "Do stuck";

  test.for([
    ["a model's 429", () => ({ status: 429, retry_after_s: 60 })],
    ["a silent provider", (signal) => setTimeout(600_000, undefined, { signal }).catch(() => undefined)],
  ])("on %s", async ([cause, reply]) => {
    const stack = await stackForOneTest({ config, env });
    stack.script({ executor: (request, signal) => (isStuck(request) ? reply(signal) : undefined) });
    const stuck = await submitAll(stack.client, Array(60).fill(goalOf(modelStep("stuck"))));
    await untilQueued(stack, 12);

    const others = [lookGoal("no model"), { ...goalOf(modelStep("a")), blueprint: "other" }];
    expect(statusesOf(await Promise.all(others.map(stack.run)))).toEqual(["succeeded"]);
    // More executors would not help with these.
    if (cause.includes("429"))
      await expect
        .poll(async () => (await stack.client.status()).roles.executor)
        .toMatchObject({ demand: 0, queued: 46 });
    // A task that is only waiting for a slot leaves the queue when its run is cancelled.
    await Promise.all(stuck.map((id) => stack.client.cancel(id)));
    await untilIdle(stack);
  });

  test("on a 429 that stops runs of several teams and blueprints, with more tasks than a worker takes", async () => {
    const stack = await stackForOneTest({ config: { blueprints: { default: {}, b: {}, c: {} } }, env });
    stack.script({ executor: () => ({ status: 429, retry_after_s: 120 }) });
    const batch = { ...goalOf(modelStep("stuck", { for_each: "/input" })), input: [1, 2, 3, 4, 5, 6, 7, 8] };
    for (const [blueprint, length] of [
      ["default", 90],
      ["b", 15],
      ["c", 5],
    ]) {
      const goals = Array.from({ length }, (_, n) => ({ ...batch, blueprint, scope: `t${n % 3}/c${n}` }));
      await submitAll(stack.client, goals);
      await expect
        .poll(async () => (await stack.client.status()).roles.orchestrator)
        .toMatchObject({ queued: 0, in_hand: 0 });
    }
    const executor = async () => (await stack.client.status()).roles.executor;
    await expect.poll(async () => (await executor()).queued).toBeGreaterThan(750);

    const others = ["normal", "low"].map((priority) => ({ ...lookGoal("k"), scope: "globex", priority }));
    expect(statusesOf(await Promise.all(others.map(stack.run)))).toEqual(["succeeded"]);
    await expect.poll(executor).toMatchObject({ demand: 0 });
  });

  test("on a 429 while they hold large outputs", async () => {
    const stack = await stackForOneTest({ env });
    stack.script({ critic: () => ({ status: 429, retry_after_s: 120 }) });
    const criteria = [{ name: "good", type: "custom", expected: "It is good" }];
    const goalFor = (key) => goalOf(callStep("a", "ledger__look", { key, pad: 8_000_000 }, { criteria }));
    await submitAll(stack.client, ["a", "b", "c"].map(goalFor));
    await expect
      .poll(async () => (await stack.client.status()).roles.critic)
      .toMatchObject({ queued: 1, demand: 0 });
    expect((await stack.run(lookGoal("other", { pad: 1_000_000 }))).status).toBe("succeeded");
  });

  test("on a slow tool that their model has called, and those then finish too", async () => {
    const stack = await stackForOneTest({ config, env });
    const latch = newLatch();
    stack.script({
      executor: (request) =>
        isStuck(request) && exchangesOf(request).length === 0
          ? calling("ledger__look", { key: "slow", hold_until: latch.path })
          : done("Done"),
    });
    // More than may wait on one worker, so that some go back to the queue midway.
    const stuck = await submitAll(stack.client, Array(20).fill(goalOf(modelStep("stuck"))));
    await expect.poll(() => stack.requestsTo("executor").length).toBe(20);
    await untilCalls(stack, 2);

    const others = [goalOf(modelStep("a")), goalOf(callStep("a", "ledger__pay", { key: "same server" }))];
    expect(statusesOf(await Promise.all(others.map(stack.run)))).toEqual(["succeeded"]);
    expect(stack.ledger("slow")).toHaveLength(2);
    latch.open();
    expect(statusesOf(await Promise.all(stuck.map((id) => stack.client.wait(id))))).toEqual(["succeeded"]);
    expect([stack.ledger("slow").length, stack.requestsTo("executor").length]).toEqual([20, 41]);
  });
});

test("a burst is queued, and an urgent goal and another scope's go first", async () => {
  const stack = await stackForOneTest({ env, toolDelayMs: 100 });
  const { client } = stack;
  const latch = newLatch();
  const ids = await submitAll(
    client,
    Array.from({ length: 80 }, (_, n) => ({
      ...heldGoal(`bulk-${n}`, latch),
      goal: `Goal ${n}`,
      scope: "acme/bulk",
    })),
  );
  await untilQueued(stack, 32);
  await untilCalls(stack, 2);

  const queued = await client.summaries({ status: "queued" });
  const [{ run_id, goal }] = queued;
  expect([queued.length, goal]).toEqual([32, `Goal ${ids.indexOf(run_id)}`]);
  expect((await stack.cli(["list", "--status", "queued"])).stdout).toMatch(
    new RegExp(`${run_id} +queued .* acme/bulk +${goal}`),
  );
  expect((await stack.cli(["show", run_id])).stdout).toContain("because the workers are busy");
  expect(await client.cancel(run_id)).toMatchObject({ status: "cancelled", queued: null });

  await client.submit({ ...heldGoal("small", latch), scope: "globex" });
  await client.submit({ ...heldGoal("urgent", latch), scope: "acme/bulk", priority: "high" });
  await expect.poll(async () => (await client.status()).roles.executor.queued).toBe(48);
  latch.open();
  await untilIdle(stack);
  const keys = stack.ledger().map(({ key }) => key);
  expect(keys.slice(0, 8)).toEqual(expect.arrayContaining(["urgent", "small"]));
  expect([keys.length, keys.includes(`bulk-${ids.indexOf(run_id)}`)]).toEqual([81, false]);
});

test("a goal of low priority does not wait for all the goals that come after it", async () => {
  const stack = await stackForOneTest({ env });
  const latch = newLatch();
  const crowd = (length) =>
    Array.from({ length }, (_, n) => ({ ...heldGoal("crowd", latch), scope: `t${n % 4}/c${n % 8}` }));
  await submitAll(stack.client, crowd(100));
  await untilQueued(stack, 16);
  await stack.client.submit({ ...heldGoal("low", latch), scope: "globex", priority: "low" });
  await submitAll(stack.client, crowd(700));
  await expect.poll(async () => (await stack.client.status()).queued_runs).toBeGreaterThan(700);
  latch.open();
  await expect.poll(() => stack.ledger("low"), { timeout: 100_000 }).toHaveLength(1);
  expect(stack.ledger().findIndex(({ key }) => key === "low")).toBeLessThan(400);
});

test("max_running holds across orchestrators, and for runs that a person lets go on", async () => {
  const stack = await stackForOneTest({ config: { scopes: { "acme/*": { max_running: 3 } } } });
  await stack.serve("orchestrator");
  const { client } = stack;
  const latch = newLatch();
  const goals = Array.from({ length: 12 }, (_, n) => ({
    ...heldGoal(`k${n}`, latch, "ledger__erase"),
    scope: `acme/c${n}/below`,
  }));
  const waiting = await Promise.all(goals.map(stack.run));
  expect(statusesOf(waiting)).toEqual(["waiting"]);

  await Promise.all(waiting.map(({ run_id }) => client.answer(run_id, "approve")));
  await untilQueued(stack, 9);
  await untilCalls(stack, 3);
  expect((await client.list({ status: "queued" }))[0].queued).toMatchObject({
    cause: "max_running",
    reason: expect.stringContaining('"acme/*" has as many runs working as its max_running of 3'),
  });
  expect((await stack.run({ ...lookGoal("other"), scope: "globex" })).status).toBe("succeeded");

  for (const running of stack.processes.filter(({ service }) => service === "orchestrator"))
    await running.stop("SIGKILL");
  await stack.serve("orchestrator");
  expect((await stack.run({ ...lookGoal("other"), scope: "globex" })).status).toBe("succeeded");
  expect(stack.ledger().filter(({ tool }) => tool === "erase")).toHaveLength(3);
  latch.open();
  expect(statusesOf(await Promise.all(waiting.map(({ run_id }) => client.wait(run_id))))).toEqual([
    "succeeded",
  ]);
});

test("a day's cost limit holds a run midway, outlasts an erasure, and lets go when it is raised", async () => {
  const configWith = (max_cost_usd_per_day) => ({
    scopes: { acme: { max_cost_usd_per_day } },
    prices: { "claude-sonnet-5-6": { input: 1_000, output: 0, cache_read: 1_000, cache_write: 1_000 } },
  });
  const stack = await stackForOneTest({ config: configWith(5) });
  const { client } = stack;
  let isEndless = true;
  stack.script({
    executor: (request) => ({
      ...(isEndless ? calling("ledger__look", { key: `turn ${request.messages.length}` }) : done("Done")),
      input_tokens: 1_000,
    }),
  });
  const goal = { ...goalOf(modelStep("a")), scope: "acme/a" };
  const untilHeld = (runId) =>
    expect
      .poll(() => client.show(runId).catch(() => ({})))
      .toMatchObject({ status: "queued", queued: { cause: "max_cost_usd_per_day" } });
  const first = await client.submit(goal);
  await untilHeld(first);
  expect((await client.show(first)).usage.cost_usd).toBe(5);
  expect((await stack.cli(["show", first])).stdout).toContain(
    '"acme" has spent its max_cost_usd_per_day of $5',
  );

  await client.erase({ run_id: first });
  const second = await client.submit(goal);
  await untilHeld(second);
  expect((await stack.run({ ...lookGoal("free"), scope: "acme/a" })).status).toBe("succeeded");
  expect(stack.requestsTo("executor")).toHaveLength(5);

  isEndless = false;
  await stack.latest("orchestrator").stop();
  await stack.serve("orchestrator", {
    TERCET_CONFIG: join(folderWith({ "t.yaml": configWith(50) }), "t.yaml"),
  });
  expect((await client.wait(second)).status).toBe("succeeded");
  expect((await stack.cli(["replay", second])).code).toBe(0);
});
