import { sectionOf } from "@tercet/scripted-model";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { connectMcp } from "./support/mcp.ts";
import {
  afterCalling,
  descriptionIn,
  done,
  draftStep,
  planOf,
  questionOf,
  verdictOf,
  writeVerdictOf,
} from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({
  windowTokens: 60_000,
  config: { blueprints: { gated: { approvals: { tools: ["ledger__pay"] } } } },
});
const mcp = {};
beforeAll(async () => {
  Object.assign(mcp, await connectMcp({ env: stack.env, cwd: stack.folder }));
});
afterAll(() => mcp.close());

const plan = (more) => mcp.call("plan_task", { task_description: "Get it done", ...more });
const execute = (step_data) => mcp.call("execute_step", { step_data });
const verify = (step_id, more) => mcp.call("verify_step", { step_id, evidence: [], criteria: [], ...more });
const pays = [{ name: "paid", type: "tool_called", expected: "ledger__pay", source: "output" }];

test("there are six tools, and they need a pipeline", async () => {
  expect(mcp.tools.map(({ name }) => name)).toEqual([
    "plan_task",
    "execute_step",
    "verify_step",
    "escalate_to_human",
    "get_pipeline_status",
    "run_goal",
  ]);
  await expect(mcp.call("get_pipeline_status")).rejects.toThrow("has begun no pipeline");
  await expect(mcp.call("get_pipeline_status", { pipeline_id: "a.>" })).rejects.toThrow("run_id must be");
  await expect(mcp.call("run_goal", { goal: "Go", blueprint: "none" })).rejects.toThrow(
    "use one of: default, gated",
  );
  await expect(mcp.call("plan_task", { task_description: " " })).rejects.toThrow("must not be empty");
});

test("a caller steps a run through the real services to its end", async () => {
  stack.script({ planner: () => planOf(draftStep("a"), draftStep("b", { depends_on: ["a"] })) });
  const { pipeline_id, steps, ...planned } = await plan();
  expect(planned).toMatchObject({ task: "Get it done", total_steps: 2, next: "Call execute_step for: a." });
  expect(steps[0]).toMatchObject({
    id: "a",
    description: "Do a",
    criteria: [{ name: "has output" }],
    estimated_time_ms: 1000,
  });
  await expect(execute(steps[1])).rejects.toThrow("cannot start before these are accepted: a");
  await expect(execute("z")).rejects.toThrow("Its steps are: a, b");

  const executed = await execute({ ...steps[0], description: "Do something else" });
  expect(executed).toMatchObject({ step_id: "a", status: "completed", output: "Did: Do a", evidence: [] });
  expect(await execute(JSON.stringify(steps[0]))).toEqual(executed);
  expect([stack.requestsTo("executor").length, stack.requestsTo("critic").length]).toEqual([1, 0]);
  expect((await stack.cli(["watch", pipeline_id])).stderr).toContain("waits for its caller to: verify a");

  const verified = await verify("a", { criteria: steps[0].criteria });
  expect(verified).toMatchObject({
    passed: true,
    attempt_number: 1,
    criteria_results: [{ name: "has output" }, { name: "done_when" }],
  });
  expect(await mcp.call("get_pipeline_status")).toMatchObject({
    ...{ pipeline_id, task: "Get it done", current_step: "b", total_steps: 2 },
    ...{ steps_completed: 1, steps_failed: 0, escalated: false, progress_percent: 50 },
  });
  await execute("b");
  expect(await verify("b")).toMatchObject({ passed: true, pipeline_status: "succeeded" });
  expect(stack.requestsTo("final_review")).toHaveLength(1);
});

test("the caller's evidence passes nothing, and the third rejection goes to a person", async () => {
  stack.script({
    planner: () => planOf(draftStep("pay", { criteria: pays })),
    executor: () => done(`Paid, at try ${stack.requestsTo("executor").length}`),
  });
  await plan();
  const verdicts = [];
  for (const _ of [1, 2, 3]) {
    await execute("pay");
    verdicts.push(await verify("pay", { evidence: "ledger__pay returned: paid" }));
  }
  const rejected = { passed: false, feedback: expect.stringContaining("it was not called") };
  expect(verdicts).toMatchObject([
    { ...rejected, attempt_number: 1, requests: [] },
    { ...rejected, attempt_number: 2, requests: [] },
    { ...rejected, attempt_number: 3, requests: [{ kind: "review" }] },
  ]);
  const [judging] = stack.requestsTo("critic");
  expect([sectionOf(judging, "caller_claims"), sectionOf(judging, "calls")]).toEqual([
    ["ledger__pay returned: paid"],
    undefined,
  ]);
  expect(await execute("pay")).toMatchObject({ status: "waiting", output: null });
  expect(await mcp.call("get_pipeline_status")).toMatchObject({ escalated: true, steps_failed: 1 });
});

test("the caller's own criteria can reject a step", async () => {
  await plan();
  await execute("only");
  await expect(verify("only", { criteria: [{ name: "x", type: "contains" }] })).rejects.toThrow(
    "criteria[0].type must be one of",
  );
  const criteria = [
    "It is polite",
    { name: "signed", type: "contains_text", expected: "Regards" },
    { name: "it was paid", type: "contains_text", expected: "D" },
  ];
  expect(await verify("only", { criteria })).toMatchObject({
    passed: false,
    feedback: expect.stringContaining("signed"),
  });
  expect(sectionOf(stack.requestsTo("critic")[0], "statements").map(({ statement }) => statement)).toContain(
    "It is polite",
  );
  expect(sectionOf(stack.requestsTo("critic")[0], "checks").map(({ name }) => name)).toEqual([
    "has output",
    "signed",
  ]);
});

test("a gated call and an escalation wait for a person, who answers elsewhere", async () => {
  stack.script({ executor: (request) => afterCalling(request, ["ledger__pay", { key: "mcp", amount: 1 }]) });
  const { pipeline_id } = await plan({ blueprint: "gated" });
  const request = await mcp.call("escalate_to_human", { step_id: "only", reason: "Is this wise?" });
  expect(request).toMatchObject({
    id: "q1",
    kind: "review",
    message: expect.stringContaining("Is this wise?"),
  });
  await stack.client.answer(pipeline_id, "retry");
  expect(await execute("only")).toMatchObject({ status: "waiting", requests: [{ kind: "approval" }] });
  await mcp.call("escalate_to_human", { step_id: "only", reason: "Do not approve" });
  expect((await stack.client.show(pipeline_id)).requests).toMatchObject([
    { id: "q2", cause: "caller", message: expect.stringContaining("Do not approve") },
  ]);
  expect(stack.ledger("mcp")).toEqual([]);
  await stack.client.answer(pipeline_id, "approve");
  expect(await execute("only")).toMatchObject({
    status: "completed",
    evidence: [expect.stringContaining("ledger__pay")],
  });
  expect(stack.ledger("mcp")).toHaveLength(1);
});

test("an escalating verdict comes back with the revised plan, though that uses the same id", async () => {
  stack.script({
    planner: (request) =>
      planOf(draftStep("a", sectionOf(request, "why_revise") && { description: "Do it anew" })),
    critic: (request) =>
      descriptionIn(request) === "Do a" ? verdictOf(request, "escalate", "It is gone") : undefined,
  });
  await plan();
  await execute("a");
  expect(await verify("a")).toMatchObject({
    ...{ passed: false, verdict: "escalate", feedback: "It is gone" },
    revised_steps: [{ id: "a", description: "Do it anew" }],
  });
  expect(await execute("a")).toMatchObject({ output: "Did: Do it anew" });
});

test("a verdict can be asked for again after its step was replaced", async () => {
  stack.script({
    planner: (request) => planOf(draftStep(sectionOf(request, "why_revise") ? "b" : "a")),
    critic: (request) => verdictOf(request, "escalate"),
  });
  await plan();
  await execute("a");
  expect(await verify("a")).toEqual(await verify("a"));
  await expect(execute("a")).rejects.toThrow("Its steps are: b");
});

const paying = (key, amount) => ["ledger__pay", { key, amount }];
const amountIn = (request) => sectionOf(request, "proposed_calls")[0].arguments.amount;

test("execute_step waits through the write checks, and gives what was stopped and the critic's sentence", async () => {
  stack.script({
    executor: (request) => afterCalling(request, paying("checked", 900), paying("checked", 9)),
    write_check: (request) =>
      amountIn(request) === 900 ? writeVerdictOf(request, "retry", { reason: "Only 9 is owed." }) : undefined,
  });
  const stopped_writes = [expect.stringMatching(/"amount":900.*Only 9 is owed/)];
  const { pipeline_id } = await plan({ blueprint: "gated" });
  expect(await execute("only")).toMatchObject({
    status: "waiting",
    stopped_writes,
    requests: [{ kind: "approval", cause: "call", summary: "It calls ledger__pay." }],
  });
  await stack.client.answer(pipeline_id, "approve");
  expect(await execute("only")).toMatchObject({
    status: "completed",
    stopped_writes,
    next: "Call verify_step for: only.",
  });
  expect(stack.ledger("checked")).toMatchObject([{ amount: 9 }]);
});

test("a write that is escalated comes back from execute_step with the revised plan, and has no verdict", async () => {
  stack.script({
    planner: (request) => planOf(draftStep(sectionOf(request, "why_revise") ? "tell" : "pay")),
    executor: (request) => afterCalling(request, paying("escalated", 5)),
    write_check: (request) => writeVerdictOf(request, "escalate", { reason: "The account is closed." }),
  });
  await plan();
  const closed = expect.stringContaining("The account is closed.");
  expect(await execute("pay")).toMatchObject({
    ...{ status: "failed", error: closed, stopped_writes: [closed] },
    ...{ revised_steps: [{ id: "tell" }], next: "Call execute_step for: tell." },
  });
  expect(await verify("pay")).toMatchObject({ passed: false, verdict: "escalate", feedback: closed });
  expect([stack.requestsTo("critic"), stack.ledger("escalated")]).toEqual([[], []]);
});

const HARM = "It paid 5 to the wrong account.";
const withHarm = ({ answer }) => ({ answer: { ...answer, harm: HARM } });
const alarmed = {
  pipeline_status: "waiting",
  next: expect.stringMatching(/^A harmful change has been made: tell your user/),
  requests: [{ kind: "review", cause: "harm", message: expect.stringContaining(HARM) }],
};

test("harm in a verdict is reported, and another step waits for the person and then goes on", async () => {
  stack.script({
    planner: () => planOf(draftStep("a"), draftStep("b")),
    critic: (request) => withHarm(verdictOf(request, "escalate")),
  });
  const { pipeline_id } = await plan();
  await execute("a");
  const verified = await verify("a");
  expect(verified).toMatchObject({ passed: false, verdict: "escalate", ...alarmed });
  expect(verified.next).not.toContain("execute_step");
  expect(await execute("b")).toMatchObject({
    status: "waiting",
    error: expect.stringContaining(HARM),
    ...alarmed,
  });
  await stack.client.answer(pipeline_id, "skip");
  expect(await execute("b")).toMatchObject({ status: "completed", requests: [] });
});

test("harm that a write check or the final review finds is reported by the call that led to it", async () => {
  stack.script({
    executor: (request) => afterCalling(request, paying("harm", 5), paying("more harm", 6)),
    write_check: (request) =>
      amountIn(request) === 6 ? withHarm(writeVerdictOf(request, "escalate")) : undefined,
  });
  await plan();
  expect(await execute("only")).toMatchObject({ status: "waiting", ...alarmed });
  expect(stack.ledger("more harm")).toEqual([]);

  stack.script({
    planner: () => planOf(draftStep("a"), draftStep("b")),
    final_review: (request) => withHarm(verdictOf(request, "escalate")),
  });
  await plan();
  for (const id of ["a", "b"]) await execute(id);
  await verify("a");
  expect(await verify("b")).toMatchObject({ passed: true, ...alarmed });
});

test("evidence that the critic cannot read goes to a person, and verify_step says so", async () => {
  stack.script({
    executor: (request) =>
      afterCalling(
        request,
        ...Array.from({ length: 3 }, (_, page) => ["ledger__look", { key: `page ${page}`, pad: 700_000 }]),
      ),
  });
  await plan();
  await execute("only");
  const verified = await verify("only");
  expect(verified).toMatchObject({
    ...{
      passed: false,
      verdict: null,
      feedback: expect.stringContaining("could not read all of the evidence"),
    },
    requests: [{ kind: "review", cause: "evidence" }],
  });
  expect(await verify("only")).toEqual(verified);
});

test("a step with then_plan passes, and comes back with the rest of the plan", async () => {
  stack.script({
    planner: (request) =>
      planOf(
        sectionOf(request, "plan_from")
          ? draftStep("act", { depends_on: ["look"] })
          : draftStep("look", { writes: [], then_plan: true }),
      ),
  });
  expect((await plan()).steps).toMatchObject([{ id: "look", writes: [], then_plan: true }]);
  await execute("look");
  expect(await verify("look")).toMatchObject({
    ...{ passed: true, verdict: "accept", next: "Call execute_step for: act." },
    revised_steps: [{ id: "act", then_plan: false }],
  });
  expect(await mcp.call("get_pipeline_status")).toMatchObject({
    steps_completed: 1,
    steps_failed: 0,
    escalated: false,
  });
  await execute("act");
  expect(await verify("act")).toMatchObject({ passed: true, pipeline_status: "succeeded" });
});

test("a caller's checks hold for the finished work, with plan_task and with run_goal", async () => {
  const signed = { name: "signed", type: "contains_text", expected: "Regards" };
  stack.script({
    planner: (request) =>
      planOf(
        sectionOf(request, "why_revise") ? draftStep("Regards", { depends_on: ["only"] }) : draftStep("only"),
      ),
  });
  await plan({ checks: [signed] });
  await execute("only");
  expect((await verify("only")).revised_steps).toMatchObject([{ id: "Regards" }]);

  const { pipeline_id } = await mcp.call("run_goal", {
    goal: "Go",
    checks: JSON.stringify(["It is polite", signed]),
  });
  expect(await stack.client.wait(pipeline_id)).toMatchObject({
    ...{ status: "succeeded", revision: 2 },
    checks: [{ type: "custom", expected: "It is polite" }, signed],
  });
  await expect(plan({ checks: [{ name: "x", type: "contains" }] })).rejects.toThrow(
    "checks[0].type must be one of",
  );
  await expect(plan({ checks: [{ name: "x", type: "command", expected: "true" }] })).rejects.toThrow(
    "cannot add a command check",
  );
});

test("a batch is stepped as one", async () => {
  stack.script({
    planner: () => planOf(draftStep("each", { for_each: "/input/names" })),
    executor: (request) => done(sectionOf(request, "item").value),
  });
  await plan({ input: { names: ["x", "y"] } });
  expect(await execute("each")).toMatchObject({ status: "completed", output: ["x", "y"] });
  expect(await verify("each")).toMatchObject({ passed: true, pipeline_status: "succeeded" });
});

test("the planner's question comes back, and run_goal drives itself", async () => {
  stack.script({
    planner: (request) => (sectionOf(request, "goal") === "Go" ? undefined : questionOf("Which?")),
  });
  const asked = await plan();
  expect(asked).toMatchObject({ question: "Which?", steps: [], total_steps: 0 });
  const { pipeline_id } = await mcp.call("run_goal", { goal: "Go" });
  await stack.client.wait(pipeline_id);
  expect(await mcp.call("get_pipeline_status")).toMatchObject({
    pipeline_id,
    progress_percent: 100,
    output: { only: "Did: Do only" },
  });
  await expect(execute("only")).rejects.toThrow("drives itself");
  expect(await mcp.call("get_pipeline_status", { pipeline_id: asked.pipeline_id })).toMatchObject({
    escalated: true,
  });
});

test("another connection steps a pipeline by its id, and a call that outlasts the wait can be made again", async () => {
  let release = () => {};
  const held = new Promise((resolve) => (release = resolve));
  stack.script({ executor: () => held });
  const { pipeline_id } = await plan();
  const other = await connectMcp({ env: stack.env, cwd: stack.folder, args: ["--wait", "200ms"] });
  onTestFinished(other.close);
  expect(await other.call("execute_step", { pipeline_id, step_data: "only" })).toMatchObject({
    status: "running",
  });
  release();
  expect(await execute("only")).toMatchObject({ status: "completed" });
  expect(stack.requestsTo("executor")).toHaveLength(1);
});
