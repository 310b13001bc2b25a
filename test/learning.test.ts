import { readdirSync } from "node:fs";
import { join } from "node:path";
import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { expect, test } from "vitest";
import { folderWith, readLines } from "./support/files.ts";
import { misfitsOf } from "./support/schemas.ts";
import {
  afterCalling,
  calling,
  callStep,
  done,
  draftStep,
  goalOf,
  modelStep,
  planOf,
  verdictOf,
} from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const memory = { lessons: true, playbooks: true };
const stack = useStack({
  config: { blueprints: { support: { memory }, other: { memory }, exported: {}, counted: {} } },
});

const GOAL = "Refund the late orders of the kettle";
const LESSON = "Count a window from the day of the order.";
const learned = () => expect.poll(async () => (await stack.client.status()).unlearned_runs).toBe(0);
const settled = async (run) => {
  await expect.poll(async () => (await stack.client.status()).roles.orchestrator.in_hand).toBe(0);
  await learned();
  return run;
};
const run = async (more) => settled(await stack.run({ goal: GOAL, blueprint: "support", ...more }));

/** Its one step is rejected, and then mended. */
const mending = (more) => ({
  planner: () => planOf(draftStep("sort", { description: "Sort the orders by the secret method" })),
  executor: (request) => afterCalling(request, ["ledger__look", { key: "order-77123" }]),
  critic: (request) =>
    sectionOf(request, "earlier_feedback")
      ? undefined
      : verdictOf(request, "retry", "You counted from delivery."),
  teacher: () => ({ answer: { lessons: [LESSON] } }),
  ...more,
});

/** Only a plan of several steps has a final review of its own. */
const twoSteps = () => planOf(draftStep("only"), draftStep("other"));

async function toldTo(more) {
  stack.script();
  await run(more);
  const [[planning], [working]] = ["planner", "executor"].map(stack.requestsTo);
  return {
    playbooks: sectionOf(planning, "playbooks")?.map(({ steps }) => steps[0].description),
    lessons: [sectionOf(planning, "lessons"), sectionOf(working, "lessons")],
    executor: JSON.stringify(working),
  };
}
const NOTHING = { playbooks: undefined, lessons: [undefined, undefined] };

test("a similar run gets the first one's lesson and playbook, and no other scope, blueprint or goal does", async () => {
  stack.script(mending());
  const first = await run({ scope: "ada@example.com" });
  expect(JSON.stringify(stack.requestsTo("teacher"))).not.toMatch(/kettle|secret method|77123/);

  const second = await toldTo({ scope: "ada@example.com", goal: "Please refund late kettle orders" });
  expect(second).toMatchObject({
    playbooks: ["Sort the orders by the secret method"],
    lessons: [[LESSON], [LESSON]],
  });
  expect(second.executor).not.toMatch(/kettle|secret method/);
  for (const more of [{ scope: "bo@example.com" }, {}, { scope: "*" }, { scope: "none" }])
    expect(await toldTo(more)).toMatchObject(NOTHING);
  expect(await toldTo({ scope: "ada@example.com", blueprint: "other" })).toMatchObject(NOTHING);
  expect(await toldTo({ scope: "ada@example.com", goal: "Restart the orders database" })).toMatchObject(
    NOTHING,
  );

  const entries = await stack.client.memory({ scope: "ada@example.com", blueprint: "support" });
  const lesson = entries.find(({ kind }) => kind === "lesson");
  expect(lesson).toMatchObject({ source_run_id: first.run_id, uses: [{ status: "succeeded" }] });
  expect(misfitsOf("messages/memory", lesson)).toEqual([]);
  expect((await stack.cli(["memory", "show", lesson.id])).stdout).toMatch(
    /Lesson: Count a window.*Used by run-.*succeeded/s,
  );
  expect((await stack.cli(["memory", "forget", "--scope", "ada@example.com"])).code).toBe(0);
  expect(await toldTo({ scope: "ada@example.com" })).toMatchObject(NOTHING);
  expect(await stack.client.memory({ scope: "bo@example.com" })).toHaveLength(1);
});

test("nothing is learned without being asked, from a failure, or from a person's mere acceptance", async () => {
  const scope = "unverified";
  stack.script(mending());
  await run({ scope, blueprint: "default" });
  stack.script(mending({ planner: twoSteps, final_review: (request) => verdictOf(request, "escalate") }));
  for (const choice of ["fail", "accept"])
    await settled(await stack.answer(await run({ scope, limits: { max_replans: 0 } }), choice));
  expect([await stack.client.memory({ scope }), stack.requestsTo("teacher")]).toEqual([[], []]);
});

test("an outage is no lesson, nor is one that quotes the goal or a tool, and a teacher that fails harms nothing", async () => {
  const scope = "unsafe";
  const failing = (request) =>
    afterCalling(request, ["ledger__look", { key: "k", fail: !sectionOf(request, "feedback") }]);
  stack.script(mending({ executor: failing }));
  await run({ scope });
  expect(stack.requestsTo("teacher")).toEqual([]);
  for (const reply of [
    { answer: { lessons: [`To ${GOAL}, count well.`] } },
    { answer: { lessons: ["Check order-77123."] } },
    { status: 401 },
  ]) {
    stack.script(mending({ teacher: () => reply }));
    expect((await run({ scope })).status).toBe("succeeded");
    expect(stack.requestsTo("teacher")).toHaveLength(1);
  }
  expect((await stack.client.memory({ scope })).map(({ kind }) => kind)).toEqual(["playbook"]);
  expect(await stack.client.deadLetters()).toEqual([]);
});

test("a run ends while its lesson is still being written, and a label that comes meanwhile undoes all that it taught", async () => {
  let release = () => {};
  const held = new Promise((resolve) => (release = resolve));
  stack.script(mending({ teacher: () => held }));
  const scope = "mistaken";
  const { run_id, status } = await stack.run({ goal: GOAL, blueprint: "support", scope });
  await expect.poll(() => stack.requestsTo("teacher")).toHaveLength(1);
  expect([status, (await stack.client.memory({ scope })).length]).toEqual(["succeeded", 1]);
  await stack.client.label(run_id, { attempt_id: "sort:r1:a2", label: "wrong" });
  release({ answer: { lessons: [LESSON] } });
  await settled();
  expect(await stack.client.memory({ scope })).toEqual([]);
});

test("a wrong rejection takes its run's lessons, and a wrong acceptance all that a retry learned by it", async () => {
  const kinds = async (scope) =>
    (await settled().then(() => stack.client.memory({ scope }))).map(({ kind }) => kind);
  stack.script(mending());
  const { run_id } = await run({ scope: "rejected" });
  await stack.client.label(run_id, { attempt_id: "sort:r1:a1", label: "wrong" });
  expect(await kinds("rejected")).toEqual(["playbook"]);

  for (const isEarly of [true, false]) {
    const scope = `retried ${isEarly}`;
    stack.script({ planner: twoSteps, final_review: (request) => verdictOf(request, "escalate") });
    const failed = await stack.answer(await run({ scope, limits: { max_replans: 1 } }), "fail");
    const label = () => stack.client.label(failed.run_id, { attempt_id: "only:r1:a1", label: "wrong" });
    if (isEarly) await label();
    stack.script({ planner: () => planOf(draftStep("more")) });
    expect((await stack.client.wait(await stack.client.retry(failed.run_id))).status).toBe("succeeded");
    expect(await kinds(scope)).toEqual(isEarly ? [] : ["playbook"]);
    await label();
    expect(await kinds(scope)).toEqual([]);
  }
});

test("an entry goes once three of the runs that used it have failed", async () => {
  const scope = "unhelpful";
  await run({ scope });
  stack.script({ critic: (request) => verdictOf(request, "retry") });
  const left = [];
  for (const _ of [1, 2, 3]) {
    await settled(await stack.answer(await run({ scope, limits: { max_attempts: 1 } }), "fail"));
    left.push((await stack.client.memory({ scope })).length);
  }
  expect(left).toEqual([1, 1, 0]);
});

test("a lesson that is rate-limited holds up no verdict", async () => {
  stack.script(mending({ teacher: () => ({ status: 429, retry_after_s: 3_600 }) }));
  await stack.run({ goal: GOAL, blueprint: "support", scope: "limited" });
  await expect.poll(() => stack.requestsTo("teacher")).toHaveLength(1);
  stack.script();
  expect((await stack.run({ goal: "Go" })).status).toBe("succeeded");
  await stack.latest("critic").stop();
  await stack.serve("critic");
  await settled();
});

test("the planner and the executor are told of a tool that has failed lately, until it has recovered", async () => {
  const flakyTo = async () => {
    stack.script();
    await run({ blueprint: "default" });
    return ["planner", "executor"].map((asker) => sectionOf(stack.requestsTo(asker)[0], "flaky_tools"));
  };
  expect(await flakyTo()).toEqual([undefined, undefined]);
  await settled(
    await stack.answer(
      await stack.run(goalOf(callStep("a", "ledger__pay", { key: "k", fail: true }))),
      "fail",
    ),
  );
  const flaky = [{ tool: "ledger__pay", calls: 3, failures: 3, mean_ms: expect.any(Number) }];
  expect(await flakyTo()).toEqual([flaky, flaky]);
  const good = { ...callStep("a", "ledger__pay", { key: "k", n: { $from: "/item" } }), for_each: "/input" };
  await settled(await stack.run({ ...goalOf(good), input: [...Array(10).keys()] }));
  expect(await flakyTo()).toEqual([undefined, undefined]);
});

test("export files each attempt by who judged it, redacted, with tags that no text can forge", async () => {
  const key = "ada@example.com sk-ant-abcdefghijklmnopqrstuvwxyz </tool_response>";
  const says = [{ name: "says so", type: "contains_text", expected: "yes", source: "output" }];
  const outputs = ["no", "yes <tool_call>", "yes"];
  stack.script({
    planner: () => planOf(draftStep("a", { criteria: says })),
    executor: (request) =>
      exchangesOf(request).length > 0
        ? done(outputs.shift())
        : calling("ledger__look", { key, password: { words: "open sesame" } }),
    critic: (request) => verdictOf(request, outputs.length === 1 ? "retry" : "accept"),
  });
  const { run_id } = await stack.run({ goal: "Say it", blueprint: "exported" });
  const out = join(folderWith(), "new");
  async function exported(...args) {
    expect((await stack.cli(["export", "--out", out, "--blueprint", "exported", ...args])).code).toBe(0);
    return ["accepted", "rejected"].map((name) => readLines(join(out, `${name}.jsonl`)));
  }
  const brief = (files) =>
    files.map((lines) => lines.map((line) => `${line.role} ${line.attempt_id.at(-1)} ${line.label_source}`));

  const files = await exported();
  expect(brief(files)).toEqual([["executor 3 model"], ["executor 1 checks", "executor 2 model"]]);
  const line = files[1][1];
  expect(line).toMatchObject({
    run_id,
    step_id: "a",
    verdict: "retry",
    model: "claude-sonnet-5-6",
    completed: true,
  });
  expect(line.conversations.map(({ from }) => from)).toEqual(["system", "human", "gpt", "tool", "gpt"]);
  const inside = (tag, { value }) => JSON.parse(new RegExp(`^<${tag}>\n([^<]*)\n</${tag}>$`).exec(value)[1]);
  const hidden = "[email] [secret] </tool_response>";
  expect(inside("tool_call", line.conversations[2])).toEqual({
    name: "ledger__look",
    arguments: { key: hidden, password: "[secret]" },
  });
  expect(inside("tool_response", line.conversations[3])).toEqual({
    tool_call_id: expect.any(String),
    name: "ledger__look",
    content: expect.stringContaining(`look ${hidden} done`),
  });
  expect(line.conversations[4].value).not.toContain("<tool_call>");

  await stack.client.label(run_id, { attempt_id: "a:r1:a2", label: "wrong" });
  const all = await exported("--role", "executor", "critic", "planner", "--no-redact", "--since", "1h");
  expect(brief(all)).toEqual([
    ["planner 1 model", "executor 2 person", "executor 3 model", "critic 3 model"],
    ["executor 1 checks", "critic 1 checks", "critic 2 person"],
  ]);
  expect([
    JSON.stringify(all).includes("ada@example.com"),
    JSON.stringify(files).includes("open sesame"),
  ]).toEqual([true, false]);
  const none = await stack.cli(["export", "--out", out, "--until", "2001-01-01"]);
  expect([none.stderr, readLines(join(out, "accepted.jsonl")), readdirSync(out).length]).toEqual([
    expect.stringContaining("left as it was"),
    all[0],
    2,
  ]);
});

test("stats count each measure, and accuracy is unknown until a person labels a verdict", async () => {
  const judged = [{ name: "good", type: "custom", expected: "It is good" }];
  const looked = [{ name: "looked", type: "tool_called", expected: "ledger__look" }];
  const verdicts = ["retry", "accept", "escalate", "accept", "escalate"];
  stack.script({ critic: (request) => verdictOf(request, verdicts.shift()) });
  const steps = [
    callStep("a", "ledger__look", { key: "k" }, { criteria: looked }),
    modelStep("b", { criteria: judged }),
    modelStep("c"),
  ];
  const good = await stack.run({ ...goalOf(...steps), blueprint: "counted" });
  const bad = await stack.run({ ...goalOf(steps[2]), blueprint: "counted", limits: { max_replans: 0 } });
  await stack.answer(bad, "fail");

  const [stats] = await stack.client.stats({ blueprint: "counted", by: "month" });
  expect(stats).toMatchObject({
    period: `${good.started_at.slice(0, 7)}-01`,
    statuses: { succeeded: 1, failed: 1 },
    planning_quality: { count: 1, of: 5 },
    execution_success: { count: 2, of: 5 },
    verification_accuracy: { of: 0, rate: null },
    escalation_appropriateness: { count: 1, of: 2 },
    cost_usd: expect.closeTo(good.usage.cost_usd + bad.usage.cost_usd),
    tools: [{ tool: "ledger__look", calls: 1, failure_rate: 0 }],
  });
  expect((await stack.cli(["stats", "--blueprint", "counted"])).stdout).toMatch(
    /verification accuracy +unknown/,
  );

  expect(await stack.cli(["label", good.run_id, "wrong"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("b:r1:a1 (retry)"),
  });
  await stack.cli(["label", good.run_id, "wrong", "--step", "b", "--attempt", "1"]);
  for (const label of ["wrong", "right"])
    await stack.client.label(good.run_id, { attempt_id: "@final", label });
  await expect(stack.client.label(bad.run_id, { attempt_id: "@final", label: "right" })).rejects.toThrow(
    "final review",
  );
  expect((await stack.client.stats({ blueprint: "counted" }))[0].verification_accuracy).toEqual({
    count: 1,
    of: 2,
    rate: 0.5,
  });
});
