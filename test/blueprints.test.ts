import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { expect, test } from "vitest";
import { misfitsOf } from "./support/schemas.ts";
import { afterCalling, done, draftStep, goalOf, modelStep, planOf, verdictOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const criteria = {
  truth: { description: "It is true", weight: 3, threshold: 8 },
  tone: { description: "It is kind", threshold: 2 },
};
const blueprints = {
  team: {
    planner: { instructions: "Plan in French", effort: "max" },
    executor: { instructions: "Work in German", tools: ["ledger__*", "!ledger__pay"] },
    critic: { instructions: "Judge in Dutch" },
    specialists: {
      billing: { description: "Moves money", model: "claude-opus-5-6", tools: ["ledger__pay"] },
    },
    approvals: { tools: ["ledger__pay"] },
  },
  scored: {
    planning: "none",
    executor: { last_attempt: { model: "claude-opus-5-6" } },
    critic: { rubric: { criteria, min_score: 7.5, examples: [{ output: "Hi", scores: { tone: 9 } }] } },
  },
  checked: { judging: "checks" },
};
const stack = useStack({ config: { blueprints } });

const toolsOf = (request) => request.tools?.map(({ name }) => name) ?? [];
const systemOf = (asker) => stack.requestsTo(asker)[0].system[0].text;

test("a specialist's step says that it has no worker, and then runs with its own model, tools and gate", async () => {
  const pays = { name: "paid", type: "tool_called", expected: "ledger__pay", source: "output" };
  stack.script({
    // It first gives the payment to an executor that lacks the tool.
    planner: ({ messages }) =>
      planOf(draftStep("pay", { specialist: messages.length > 1 ? "billing" : "default", criteria: [pays] })),
    executor: (request) => afterCalling(request, ["ledger__pay", { key: "k1", amount: 1 }]),
  });
  const id = await stack.client.submit({ goal: "Pay", blueprint: "team" });
  await expect
    .poll(async () => (await stack.client.status()).specialists.billing)
    .toMatchObject({ workers: 0, queued: 1 });
  const stall =
    "Step pay cannot start. No executor is serving billing. Start one with: tercet serve executor --specialist billing";
  expect((await stack.cli(["show", id])).stdout).toContain(stall);

  const billing = stack.launch("executor", {}, ["--specialist", "billing"]);
  await billing.printed("Run: tercet migrate --specialist billing");
  await stack.cli(["migrate"], { env: stack.envOf("admin") });
  const asking = await stack.client.wait(id);
  expect([asking.requests[0].call.tool, stack.ledger("k1")]).toEqual(["ledger__pay", []]);
  expect(await stack.answer(asking, "approve")).toMatchObject({
    status: "succeeded",
    steps: [{ specialist: "billing" }],
  });
  expect((await stack.client.status()).specialists).toMatchObject({
    billing: { workers: 1 },
    default: { workers: 1 },
  });

  const [planning] = stack.requestsTo("planner");
  expect(sectionOf(planning, "executors")).toMatchObject([
    { name: "default" },
    { name: "billing", tools: ["ledger__pay"] },
  ]);
  expect(planning.output_config.effort).toBe("max");
  const [working] = stack.requestsTo("executor");
  expect([working.model, toolsOf(working)]).toEqual([
    "claude-opus-5-6",
    ["ledger__pay", "tercet__read_more"],
  ]);
  const lastWords = ["planner", "executor", "critic", "write_check"].map((asker) =>
    systemOf(asker).split(" ").at(-1),
  );
  expect(lastWords).toEqual(["French", "German", "Dutch", "Dutch"]);
  expect(sectionOf(stack.requestsTo("write_check")[0], "executor_instructions")).toContain("German");
  await billing.stop();
});

test("a tool that the blueprint withholds cannot be called, even by name", async () => {
  stack.script({ executor: (request) => afterCalling(request, ["ledger__pay", { key: "k2", amount: 1 }]) });
  await stack.run({ ...goalOf(modelStep("a")), blueprint: "team" });
  const last = stack.requestsTo("executor").at(-1);
  expect(toolsOf(last)).not.toContain("ledger__pay");
  expect([exchangesOf(last)[0].text, stack.ledger("k2")]).toEqual([
    expect.stringContaining("There is no tool"),
    [],
  ]);
});

test("the service applies the thresholds to the model's scores, and the last attempt has the stronger model", async () => {
  // A score that is missing, one that is off the scale, one under its threshold, a low mean, and a pass.
  const scores = [[9], [11, 9], [7, 10], [8, 2], [9, 5]];
  stack.script({
    executor: () => done(`Draft ${scores.length}`),
    critic: (request) => {
      const given = scores
        .shift()
        .map((score, index) => ({ name: Object.keys(criteria)[index], why: "Because", score }));
      return { answer: { ...verdictOf(request, "accept").answer, scores: given } };
    },
  });
  const run = await stack.run({ goal: "Write it", blueprint: "scored" });
  expect(run.steps[0].history.map(({ verdict }) => verdict)).toMatchObject([
    {
      verdict: "retry",
      score: 7.75,
      reason: 'Failed: "truth" (expected "a score of at least 8"; scored 7. Because).',
    },
    {
      verdict: "retry",
      score: 6.5,
      reason: expect.stringMatching(/^Failed: "weighted score".*Weakest is tone/),
    },
    { verdict: "accept", score: 8 },
  ]);
  expect(stack.requestsTo("executor").map(({ model }) => model.split("-")[1])).toEqual([
    "sonnet",
    "sonnet",
    "opus",
  ]);
  const [judging] = stack.requestsTo("critic");
  expect(sectionOf(judging, "scored_examples")).toEqual([{ output: "Hi", scores: { tone: 9 } }]);
  expect(JSON.stringify(judging.messages)).not.toContain("threshold");
  expect(stack.requestsTo("planner")).toEqual([]);
});

test("with checks alone, a failed check is tried again and no model judges", async () => {
  const says = { name: "says so", type: "contains_text", expected: "yes", source: "output" };
  stack.script({
    planner: () => planOf(draftStep("a", { criteria: [says] })),
    executor: (request) => done(sectionOf(request, "feedback") ? "yes" : "no"),
  });
  const run = await stack.run({ goal: "Say it", blueprint: "checked" });
  expect(run).toMatchObject({ status: "succeeded", steps: [{ attempts: 2, accepted_by: "checks" }] });
  expect([run.usage_by_role.critic.model_calls, systemOf("planner")]).toEqual([
    0,
    expect.stringContaining("no custom criterion"),
  ]);
});

test("a goal that names no specialist of its blueprint is refused", async () => {
  const run = await stack.run(goalOf(modelStep("a", { specialist: "billing" })));
  expect(run.reason).toContain(
    'plan.steps[0].specialist "billing" is not in the blueprint; use one of: default',
  );
});

test("every message that the services send fits its published schema", async () => {
  const heard = [];
  const subscription = stack.plain.subscribe("tercet.>", {
    callback: (_error, message) => heard.push(message),
  });
  await stack.plain.flush();
  const run = await stack.run({ goal: "Go", stepped: true, limits: { deadline: "1h" } });
  await stack.client.step(run.run_id, { action: "escalate", step_id: "only", reason: "Unsure" });
  await stack.answer(run, "retry");
  for (const action of ["execute", "verify"]) {
    await stack.client.step(run.run_id, { action, step_id: "only" });
    await stack.client.wait(run.run_id);
  }
  subscription.unsubscribe();
  const names = heard.map((message) => {
    const [, kind, second] = message.subject.split(".");
    const name =
      kind === "goals" ? "goal" : `messages/${/tasks|commands/.test(kind) ? `${kind}.${second}` : kind}`;
    expect(misfitsOf(name, message.json()), message.subject).toEqual([]);
    return name;
  });
  expect(new Set(names).size).toBeGreaterThanOrEqual(11);
});

test("a run keeps the blueprint that it started with, and its retry is held to today's", async () => {
  const begin = (step) => stack.run({ ...goalOf(step), blueprint: "team", stepped: true });
  const [kept, old] = [await begin(modelStep("a")), await begin(modelStep("a", { specialist: "billing" }))];
  await stack.client.cancel(old.run_id);
  await stack.latest("orchestrator").stop();
  const path = join(stack.folder, "tercet.yaml");
  const team = { executor: { instructions: "Work in Welsh" } };
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), blueprints: { team } }));
  await stack.serve("orchestrator");

  await stack.client.step(kept.run_id, { action: "execute", step_id: "a" });
  await stack.client.wait(kept.run_id);
  await stack.run({ ...goalOf(modelStep("a")), blueprint: "team" });
  expect(stack.requestsTo("executor").map(({ system }) => system[0].text.split(" ").at(-1))).toEqual([
    "German",
    "Welsh",
  ]);
  await expect(stack.client.retry(old.run_id)).rejects.toThrow(
    'specialist "billing" is not in the blueprint',
  );
});
