import { expect, test } from "vitest";
import { calling, done, goalOf, modelStep, verdictOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const unpriced = { executor: { model: "claude-sonnet-5-5" } };
const stack = useStack({
  config: {
    blueprints: {
      unpriced,
      learning: { memory: { lessons: true } },
      lifted: { ...unpriced, limits: { max_cost_usd: "none" } },
      small: { context: { compact_at_tokens: 3_000, keep_recent_tokens: 1_000 } },
    },
  },
});

const INPUT = 150_000;
const broken = (interrupt) => ({ ...done("Lost"), input_tokens: INPUT, interrupt });
const goal = goalOf(modelStep("a"));
const journalOf = async (runId) => (await stack.client.stages(runId).catch(() => []))[0]?.journal ?? [];
const expectToReplay = async ({ run_id }) =>
  expect((await stack.cli(["replay", run_id])).stdout).toContain("went as recorded");

test("a stream that breaks is paid for, so a spent budget does not send it again", async () => {
  stack.script({ executor: () => broken("reset") });
  const run = await stack.run({ ...goal, limits: { max_cost_usd: 0.01 } });
  expect(run).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("max_cost_usd is 0.01"),
    usage: { input_tokens: INPUT, model_calls: 1, cost_usd: expect.closeTo(0.3, 2) },
  });
  expect(stack.model.requests).toHaveLength(1);
  await expectToReplay(run);
});

test("a call that a time limit cuts off, or that is cancelled, is paid for", async () => {
  stack.script({ executor: () => broken("pings") });
  const late = await stack.run({ ...goal, limits: { max_working_time: "500ms" } });
  expect(late).toMatchObject({ status: "failed", usage: { input_tokens: INPUT, model_calls: 1 } });

  const runId = await stack.client.submit(goal);
  await expect.poll(async () => (await journalOf(runId)).some(({ usage }) => usage)).toBe(true);
  const { usage } = await stack.client.cancel(runId);
  expect(usage).toMatchObject({ input_tokens: INPUT, model_calls: 1 });
  expect(usage.working_time_ms).toBeGreaterThan(0);
});

test("a summary that breaks is paid for, and is not asked for again", async () => {
  const keys = [1, 2, 3, 4];
  stack.script({
    executor: () =>
      keys.length > 0 ? calling("ledger__look", { key: `k${keys.shift()}`, pad: 3_000 }) : undefined,
    summariser: () => broken("end"),
  });
  const run = await stack.run({ ...goal, blueprint: "small" });
  const passes = (await journalOf(run.run_id)).filter(({ summary }) => summary);
  expect(passes.length).toBeGreaterThan(0);
  expect(stack.requestsTo("summariser")).toHaveLength(passes.length);
  expect(run.usage.model_calls).toBe(stack.model.requests.length);
  expect(run.usage.input_tokens).toBeGreaterThan(passes.length * INPUT);
});

test("a call for lessons that breaks is not made again, since no budget would count it", async () => {
  stack.script({
    critic: (request) => (stack.requestsTo("critic").length === 1 ? verdictOf(request, "retry") : undefined),
    teacher: () => broken("end"),
  });
  await stack.run({ goal: "Sort the orders", blueprint: "learning", scope: "ada" });
  await stack.latest("critic").printed("No lessons were written");
  expect(stack.requestsTo("teacher")).toHaveLength(1);
});

test("an attempt ends after three answers that the API could not hold to their schema", async () => {
  stack.script({ executor: () => ({ stop_reason: "schema_enforcement_failed" }) });
  const run = await stack.run({ ...goal, limits: { max_attempts: 1 } });
  expect(stack.requestsTo("executor")).toHaveLength(3);
  expect(run.steps[0].history[0].result.error).toContain("schema_enforcement_failed");
});

test("a model with no price is refused under the default cost limit, and runs once that is lifted", async () => {
  const refused = {
    status: "failed",
    reason: expect.stringMatching(/claude-sonnet-5-5, which has no known price.*prices.*none/),
  };
  expect(await stack.run({ ...goal, blueprint: "unpriced" })).toMatchObject(refused);
  expect(await stack.run({ ...goal, blueprint: "unpriced", limits: { max_cost_usd: null } })).toMatchObject(
    refused,
  );
  expect(await stack.run({ ...goal, blueprint: "lifted", limits: { max_cost_usd: 1 } })).toMatchObject(
    refused,
  );
  expect(stack.model.requests).toEqual([]);

  const run = await stack.run({ ...goalOf(modelStep("a"), modelStep("b")), blueprint: "lifted" });
  expect(run).toMatchObject({
    status: "succeeded",
    warnings: [],
    limits: { max_cost_usd: null },
    usage: { unpriced_calls: 2 },
  });
  expect((await stack.cli(["show", run.run_id])).stdout).toMatch(/limit +50,000,000 +none +8h/);
});
