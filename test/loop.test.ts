import { exchangesOf, sectionOf } from "@tercet/scripted-model";
import { describe, expect, test } from "vitest";
import {
  afterCalling,
  calling,
  callStep,
  descriptionIn,
  done,
  draftStep,
  goalOf,
  modelStep,
  planOf,
  questionOf,
  verdictOf,
} from "./support/script.ts";
import { statuses, useStack } from "./support/stack.ts";

const stack = useStack();

const criterion = (type, expected) => ({ name: type, type, expected, source: "output" });
const lastMessage = (request) => JSON.stringify(request.messages.at(-1));

describe("the planner", () => {
  test.each([
    [
      "a cycle",
      planOf(draftStep("a", { depends_on: ["b"] }), draftStep("b", { depends_on: ["a"] })),
      "cycle",
    ],
    ["a duplicate id", planOf(draftStep("a"), draftStep("a")), "duplicate"],
    ["an unknown dependency", planOf(draftStep("a", { depends_on: ["z"] })), "is not a step"],
    ["no criteria", planOf(draftStep("a", { criteria: [] })), "at least one criterion"],
    [
      "a bad regex",
      planOf(draftStep("a", { criteria: [criterion("matches_regex", "(")] })),
      "regular expression",
    ],
    ["action and no tool_called", planOf(draftStep("a", { must_act: true })), "needs a tool_called"],
    [
      "an invented tool",
      planOf(draftStep("a", { criteria: [criterion("tool_called", "x")] })),
      "not in the catalogue",
    ],
  ])("gets a plan with %s back with the error, and none of it runs", async (_name, bad, problem) => {
    stack.script({
      planner: () => (stack.requestsTo("planner").length === 1 ? bad : planOf(draftStep("good"))),
    });
    expect(statuses(await stack.run("Do it"))).toEqual({ good: "accepted" });
    expect(lastMessage(stack.requestsTo("planner")[1])).toContain(problem);
    expect(stack.requestsTo("executor")).toHaveLength(1);
  });

  test("is asked again with twice the room after a truncation, and none of the cut-off plan runs", async () => {
    const replies = [{ ...planOf(draftStep("a")), stop_reason: "max_tokens" }, planOf(draftStep("good"))];
    stack.script({ planner: () => replies.shift() });
    expect(statuses(await stack.run("Do it"))).toEqual({ good: "accepted" });
    expect(stack.requestsTo("planner").map(({ max_tokens }) => max_tokens)).toEqual([64_000, 128_000]);
  });

  test("is corrected twice at most, and then a person is asked", async () => {
    stack.script({ planner: () => planOf(draftStep("fine"), draftStep("bad", { criteria: [] })) });
    const run = await stack.run("Do it");
    expect(run).toMatchObject({
      status: "waiting",
      steps: [],
      requests: [{ kind: "review" }],
      usage: { model_calls: 3 },
    });
    expect(stack.model.requests).toHaveLength(3);

    stack.script();
    expect((await stack.answer(run, "retry")).status).toBe("succeeded");
  });

  test("asks about a vague goal, and is given the reply", async () => {
    stack.script({
      planner: (request) => (sectionOf(request, "clarifications") ? undefined : questionOf("Which one?")),
    });
    const run = await stack.run("Fix it");
    expect(run.requests).toMatchObject([{ kind: "clarification", message: "Which one?" }]);
    await expect(stack.client.answer(run.run_id, "retry")).rejects.toThrow("takes one of: reply");
    expect((await stack.answer(run, "reply", { text: "The red one" })).status).toBe("succeeded");
    expect(sectionOf(stack.requestsTo("planner")[1], "clarifications")).toEqual([
      { question: "Which one?", reply: "The red one" },
    ]);
  });

  test("may not do accepted work again in a revision", async () => {
    const plans = [
      planOf(draftStep("a"), draftStep("b", { depends_on: ["a"] })),
      planOf(draftStep("a"), draftStep("c")),
      planOf(draftStep("c", { depends_on: ["a"] })),
    ];
    stack.script({
      planner: () => plans.shift(),
      critic: (request) => verdictOf(request, descriptionIn(request) === "Do b" ? "escalate" : "accept"),
    });
    const run = await stack.run("Do it");
    expect(run).toMatchObject({ status: "succeeded", revision: 2, output: { c: "Did: Do c" } });
    expect(stack.requestsTo("executor").map(descriptionIn)).toEqual(["Do a", "Do b", "Do c"]);
    expect(lastMessage(stack.requestsTo("planner")[2])).toContain("belongs to a finished step");
  });
});

test("the executor sees one step and never the goal, and only it is given tools", async () => {
  let verdicts = 0;
  stack.script({
    planner: (request) =>
      sectionOf(request, "why_revise")
        ? planOf(draftStep("third", { description: "STEP-3", depends_on: ["first"] }))
        : planOf(
            draftStep("first", { description: "STEP-1", inputs: ["/input/shown"] }),
            draftStep("second", { description: "STEP-2", depends_on: ["first"] }),
          ),
    executor: (request) => afterCalling(request, ["ledger__look", { key: "k" }]),
    critic: (request) => verdictOf(request, ["retry", "accept", "escalate", "accept"][verdicts++]),
  });
  const run = await stack.run({ goal: "THE-GOAL", input: { shown: "SHOWN", hidden: "HIDDEN" } });
  expect(run.status).toBe("succeeded");

  const seen = (request) =>
    JSON.stringify(request)
      .match(/THE-GOAL|STEP-\d|SHOWN|HIDDEN|All of it|Be careful/g)
      .join(" ");
  const byExecutor = stack.requestsTo("executor");
  expect([...new Set(byExecutor.map(seen))]).toEqual([
    "STEP-1 Be careful SHOWN",
    "STEP-2 Be careful",
    "STEP-3 Be careful",
  ]);
  expect(byExecutor.every(({ tools, stream }) => tools.length === 4 && stream)).toBe(true);

  const others = ["planner", "critic", "final_review"].map(stack.requestsTo);
  expect(others.map(({ length }) => length)).toEqual([2, 4, 1]);
  expect(others.flat().filter((request) => "tools" in request)).toEqual([]);
  expect(sectionOf(others[0][0], "catalogue").map(({ name }) => name)).toEqual([
    "ledger__look",
    "ledger__pay",
    "ledger__erase",
  ]);
  expect(seen(others[1][0])).toBe("THE-GOAL Be careful STEP-1 SHOWN STEP-2");
  for (const request of stack.model.requests)
    expect(sectionOf(request, "date")).toBe(run.started_at.slice(0, 10));
});

describe("the executor", () => {
  test("hands failures back to the model, and reads each earlier turn from the prompt cache", async () => {
    stack.script({
      executor: (request) =>
        afterCalling(
          request,
          ["ledger__pay", { key: "p", fail: true }],
          ["ledger__nope", {}],
          ["ledger__pay", {}],
          ["ledger__pay", { key: "p" }],
        ),
    });
    const run = await stack.run(goalOf(modelStep("a")));
    expect(exchangesOf(stack.requestsTo("executor").at(-1)).map(({ ok }) => ok)).toEqual([
      false,
      false,
      false,
      true,
    ]);
    const [{ result, writes }] = run.steps[0].history;
    expect(result.evidence[0]).toBe('ledger__pay {"key":"p","fail":true} failed: p was declined');
    expect(writes).toMatchObject([{ tool: "ledger__pay", arguments: { key: "p" }, outcome: "succeeded" }]);

    const [{ journal }] = await stack.client.stages(run.run_id);
    const usage = journal.filter(({ type }) => type === "turn").map((turn) => turn.usage);
    expect(usage.slice(1).map((turn) => turn.cache_read_tokens)).toEqual(
      usage.slice(0, -1).map((turn) => turn.input_tokens),
    );
    const parkedForTheCheck = ["claim", "prompt", "turn", "report"];
    expect(journal.slice(0, 8).map(({ type }) => type)).toEqual([
      ...parkedForTheCheck,
      "claim",
      "write_check",
      "tool_call",
      "tool_result",
    ]);
  });

  test("runs no call from a turn that was cut off", async () => {
    const cut = { ...calling("ledger__pay", { key: "cut" }), stop_reason: "max_tokens" };
    stack.script({ executor: () => (stack.requestsTo("executor").length === 1 ? cut : undefined) });
    expect((await stack.run(goalOf(modelStep("a")))).status).toBe("succeeded");
    expect(stack.ledger("cut")).toEqual([]);
  });

  test("gives up on an attempt whose answers keep being cut off", async () => {
    stack.script({ executor: () => ({ text: "and so on", stop_reason: "max_tokens" }) });
    const run = await stack.run({ ...goalOf(modelStep("a")), limits: { max_attempts: 1 } });
    expect(stack.requestsTo("executor")).toHaveLength(4);
    expect(run.requests[0].message).toContain("truncated");
  });

  test("stops at the turn cap", async () => {
    stack.script({ executor: () => calling("ledger__look", { key: "again" }) });
    const run = await stack.run({ ...goalOf(modelStep("a")), limits: { max_turns: 4, max_attempts: 1 } });
    expect(stack.requestsTo("executor")).toHaveLength(4);
    expect(run.requests[0].message).toContain("limit of 4 turns");
  });

  test("carries on where it was after a fault that a person has mended", async () => {
    const pay = (request) => afterCalling(request, ["ledger__pay", { key: "resumed" }]);
    stack.script({
      executor: (request) => (exchangesOf(request).length > 0 ? { status: 401 } : pay(request)),
    });
    const run = await stack.run(goalOf(modelStep("a")));
    expect(run.requests[0].message).toContain("ANTHROPIC_API_KEY");

    stack.script({ executor: pay });
    expect(await stack.answer(run, "retry")).toMatchObject({
      status: "succeeded",
      steps: [{ attempts: 1 }],
      usage: { model_calls: 4 },
    });
    expect(stack.ledger("resumed")).toHaveLength(1);
  });

  test("works on independent steps at the same time", async () => {
    stack.script({
      executor: async () => {
        await expect.poll(() => stack.requestsTo("executor").length).toBe(3);
      },
    });
    const run = await stack.run(goalOf(...["a", "b", "c"].map((id) => modelStep(id, { depends_on: [] }))));
    expect(Object.keys(run.output)).toEqual(["a", "b", "c"]);
  });
});

describe("call steps", () => {
  test("pass values along with $from, and use no model", async () => {
    const run = await stack.run({
      ...goalOf(
        callStep("a", "ledger__look", { key: { $from: "/input/ids/1" }, n: 7 }),
        callStep("b", "ledger__pay", { key: "from", deep: [{ $from: "/steps/a/got" }] }),
      ),
      input: { ids: ["x", "y"] },
    });
    expect(run.output).toEqual({ b: { tool: "pay", got: { key: "from", deep: [{ key: "y", n: 7 }] } } });
    expect(run.steps.map((step) => step.accepted_by)).toEqual(["checks", "checks"]);
    expect(stack.model.requests).toEqual([]);
  });

  test("make no call when a pointer reaches nothing", async () => {
    const pay = callStep("b", "ledger__pay", { key: "dangling", amount: { $from: "/steps/a/total" } });
    const run = await stack.run(goalOf(callStep("a", "ledger__look", { key: "k" }), pay));
    expect(run.requests[0].message).toContain("$from finds nothing at /steps/a/total");
    expect(stack.ledger("dangling")).toEqual([]);
  });

  test("go to the critic's model when they have a done_when", async () => {
    const run = await stack.run(
      goalOf(callStep("a", "ledger__look", { key: "k" }, { done_when: "it was found" })),
    );
    expect(run.steps[0].accepted_by).toBe("model");
    expect(stack.requestsTo("executor")).toEqual([]);
  });

  test("carry an output larger than a NATS message, cut at 8 MiB", async () => {
    const run = await stack.run(goalOf(callStep("a", "ledger__look", { key: "big", pad: 12_000_000 })));
    expect(run.output.a.slice(8 * 1024 * 1024)).toMatch(/^\n\[Cut at the limit of 8 MiB/);
  });
});

describe("the critic", () => {
  const mustPay = goalOf(
    modelStep("a", { criteria: [{ name: "paid", type: "tool_called", expected: "ledger__pay" }] }),
  );

  test("does not accept on the executor's word, even when its own model would", async () => {
    stack.script({ executor: () => done("Paid!", { tool_calls_made: ["ledger__pay"] }) });
    const run = await stack.run(mustPay);
    expect(run).toMatchObject({
      status: "waiting",
      steps: [{ attempts: 2 }],
      requests: [{ kind: "review", step_id: "a" }],
    });
    expect(sectionOf(stack.requestsTo("critic")[0], "warning")).toContain("executor's word");
    expect(sectionOf(stack.requestsTo("executor")[1], "feedback")[0].text).toContain(
      "the journal has no call to ledger__pay",
    );
    expect(await stack.answer(run, "skip")).toMatchObject({
      status: "partial",
      reason: expect.stringContaining("Step a was skipped"),
    });
  });

  test("may escalate after a failed check", async () => {
    stack.script({
      critic: (request) => (descriptionIn(request) === "Do a" ? verdictOf(request, "escalate") : undefined),
    });
    expect(await stack.run(mustPay)).toMatchObject({
      revision: 2,
      replaced_steps: [{ id: "a", attempts: 1 }],
    });
  });

  test.each([
    ["is down", () => ({ status: 403 })],
    [
      "leaves a statement unjudged",
      () => ({ answer: { findings: [], reason: "Looks fine", verdict: "accept" } }),
    ],
  ])("never accepts when its model %s, and only the critique is repeated", async (_name, critic) => {
    stack.script({ critic });
    const run = await stack.run(
      goalOf(modelStep("a", { criteria: [{ name: "kind", type: "custom", expected: "It is kind" }] })),
    );
    expect(run).toMatchObject({ status: "waiting", steps: [{ status: "waiting" }] });

    stack.script();
    expect((await stack.answer(run, "retry")).status).toBe("succeeded");
    expect(stack.requestsTo("executor")).toEqual([]);
  });

  test("sends a run back to the planner when the final review finds a gap", async () => {
    stack.script({
      planner: (request) =>
        sectionOf(request, "why_revise")
          ? planOf(draftStep("rest"))
          : planOf(draftStep("look"), draftStep("half")),
      final_review: (request) =>
        sectionOf(request, "steps").length === 2
          ? verdictOf(request, "escalate", "Half is missing")
          : undefined,
    });
    expect(statuses(await stack.run("Do both"))).toEqual({
      look: "accepted",
      half: "accepted",
      rest: "accepted",
    });
    expect(sectionOf(stack.requestsTo("planner")[1], "why_revise")).toEqual([
      "The final review found: Half is missing",
    ]);
  });
});

test("every log line about a run has its trace id, and none has its contents", async () => {
  const run = await stack.run({ goal: "PRIVATE-GOAL" });
  const lines = () => stack.logs().filter(({ run_id }) => run_id === run.run_id);
  await expect.poll(() => new Set(lines().map(({ service }) => service)).size).toBe(4);
  expect(lines().filter(({ trace_id }) => trace_id !== run.trace_id)).toEqual([]);
  expect(JSON.stringify(stack.logs())).not.toMatch(/PRIVATE-GOAL|Did: Do/);
});
