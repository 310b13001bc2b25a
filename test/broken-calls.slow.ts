import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { startTercet } from "./support/processes.ts";
import { calling, done, goalOf, modelStep, verdictOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({
  env: { TERCET_LEASE_MS: "1000", TERCET_GRACE_MS: "100" },
  config: {
    blueprints: {
      learning: { memory: { lessons: true } },
      small: { context: { compact_at_tokens: 3_000, keep_recent_tokens: 1_000 } },
    },
  },
});

const INPUT = 150_000;
const broken = (interrupt) => ({ ...done("Lost"), input_tokens: INPUT, interrupt });
const goal = goalOf(modelStep("a"));
const journalOf = async (runId) => (await stack.client.stages(runId).catch(() => []))[0]?.journal ?? [];

test("four breaks in a row raise a review, and a retry starts the count again", async () => {
  const replies = ["end", "overloaded", "reset", "end", "overloaded"].map(broken);
  stack.script({ executor: () => replies.shift() });
  const run = await stack.run(goal);
  expect(run).toMatchObject({
    requests: [{ kind: "review", message: expect.stringContaining("broke 4 times in a row") }],
    usage: { input_tokens: 4 * INPUT, model_calls: 4 },
  });
  stack.script({ executor: () => replies.shift() });
  const ended = await stack.answer(run, "retry");
  expect([ended.status, ended.usage_by_role.executor.model_calls]).toEqual(["succeeded", 6]);
  expect((await stack.cli(["replay", run.run_id])).stdout).toContain("went as recorded");
});

test("a stream of pings shows as a stall in watch and show while it is open, and is tried again", async () => {
  const replies = [{ ...broken("pings"), interrupt_after: 0 }];
  stack.script({ executor: () => replies.shift() });
  const runId = await stack.client.submit(goal);
  const watcher = startTercet(["watch", runId], { cwd: stack.folder, env: stack.env });
  const stall = /The executor is waiting\. The model's stream has stalled/;
  await expect.poll(async () => (await stack.cli(["show", runId])).stdout).toMatch(stall);
  await expect.poll(() => watcher.stdout + watcher.stderr).toMatch(stall);
  expect((await stack.client.wait(runId)).status).toBe("succeeded");
  expect(stack.requestsTo("executor")).toHaveLength(2);
  await watcher.stop();
});

test.each(["SIGTERM", "SIGKILL"])("a call is paid for once though its worker gets %s", async (signal) => {
  stack.script({ executor: () => broken("pings") });
  const runId = await stack.client.submit({ ...goal, limits: { max_cost_usd: 0.01 } });
  await expect.poll(async () => (await journalOf(runId)).some(({ usage }) => usage)).toBe(true);
  stack.latest("executor").child.kill(signal);
  await stack.serve("executor");
  const run = await stack.client.wait(runId);
  expect(run).toMatchObject({ status: "failed", usage: { input_tokens: INPUT, model_calls: 1 } });
  expect(stack.model.requests).toHaveLength(1);
  expect((await stack.cli(["replay", runId])).stdout).toContain("went as recorded");
});

test("a call that is cancelled before its headers is paid for", async () => {
  stack.script({ executor: () => new Promise(() => {}) });
  const runId = await stack.client.submit(goal);
  await expect.poll(async () => (await journalOf(runId)).some(({ usage }) => usage)).toBe(true);
  const { usage } = await stack.client.cancel(runId);
  expect(usage.model_calls).toBe(1);
  expect(usage.cost_usd).toBeGreaterThan(0);
});

test("a model that takes 27 s to begin still writes lessons and summaries, which have only one try", async () => {
  const SLOW_START_MS = 27_000;
  const keys = [1, 2, 3, 4];
  stack.script({
    critic: (request) => (stack.requestsTo("critic").length === 1 ? verdictOf(request, "retry") : undefined),
    teacher: () => sleep(SLOW_START_MS, { answer: { lessons: ["Sort by the day of purchase."] } }),
  });
  await stack.run({ goal: "Sort the orders", blueprint: "learning", scope: "ada" });
  await expect.poll(() => stack.requestsTo("teacher")).toHaveLength(1);

  stack.script({
    executor: () =>
      keys.length > 0 ? calling("ledger__look", { key: `k${keys.shift()}`, pad: 3_000 }) : undefined,
    summariser: () => (stack.requestsTo("summariser").length === 1 ? sleep(SLOW_START_MS) : undefined),
  });
  const run = await stack.run({ ...goal, blueprint: "small" });
  expect.soft((await journalOf(run.run_id)).find(({ summary }) => summary).summary.by).toBe("model");
  await expect.poll(async () => JSON.stringify(await stack.client.memory())).toContain("day of purchase");
});
