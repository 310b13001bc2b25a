import { expect, test } from "vitest";
import { Story, step } from "../rules.fixtures.ts";

const stepped = (steps = [step("a"), step("b", "a")], more = {}) =>
  new Story({ stepped: true, steps, ...more });
const custom = (name, expected = name) => ({ name, type: "custom", expected });

function refusal(story, ...call) {
  expect(story.calls(...call)).toEqual(["command_refused"]);
  return story.events[0].reason;
}

function attempt(story, id, verdict) {
  story.calls("execute", id);
  story.executes(id);
  story.calls("verify", id);
  return story.judges(id, verdict);
}

test("each task waits for its call, and a repeated call moves nothing", () => {
  const story = stepped();
  expect(story.opening).toEqual(["run_started", "plan_adopted"]);
  expect(story.view).toMatchObject({ status: "waiting", next_calls: [{ action: "execute", step_id: "a" }] });
  expect(refusal(story, "verify", "a")).toContain("no result to verify");
  expect(story.calls("execute", "a")).toEqual(["step_called a", "execute a:r1:a1"]);
  expect(story.calls("execute", "a")).toEqual(["step_called a"]);
  expect(story.executes("a")).toEqual(["step_held a"]);
  expect(story.calls("execute", "a")).toEqual(["step_called a"]);
  expect(refusal(story, "execute", "b")).toBe("Step b cannot start before these are accepted: a.");
  expect(story.calls("verify", "a")).toEqual(["step_called a", "critique a:r1:a1"]);
  expect(story.calls("verify", "a")).toEqual(["step_called a"]);
  expect(story.judges("a", "accept")).toEqual(["step_accepted a"]);
  expect(attempt(story, "b", "accept")).toEqual(["step_accepted b", "run_ended succeeded"]);
});

test("a retry waits for its call too, and the third rejection goes to a person", () => {
  const story = stepped(undefined, { on_exhausted: "skip" });
  expect([1, 2, 3].map(() => attempt(story, "a", "retry"))).toEqual([
    [],
    [],
    ["step_exhausted a", "request_raised review"],
  ]);
  expect(story.calls("execute", "a")).toEqual(["step_called a"]);
  expect(story.view.next_calls).toEqual([]);
  expect(story.answers("retry")).toEqual(["step_reopened a"]);
  expect(story.calls("execute", "a")).toEqual(["step_called a", "execute a:r1:a4"]);
});

test("a caller may add 100 criteria, and no more", () => {
  const story = stepped();
  story.calls("execute", "a");
  story.executes("a");
  const criteria = Array.from({ length: 101 }, (_, index) => custom(`added ${index}`));
  expect(refusal(story, "verify", "a", { criteria })).toContain("at most 100 criteria, and this one has 101");
  story.calls("verify", "a", { criteria: criteria.slice(1) });
  expect(story.task("a").step.criteria).toHaveLength(step("a").criteria.length + 100);
});

test("the caller's criteria join the step's own for one attempt, and cannot replace them", () => {
  const story = stepped();
  story.calls("execute", "a");
  story.executes("a");
  expect(
    refusal(story, "verify", "a", { criteria: [{ name: "x", type: "matches_regex", expected: "(" }] }),
  ).toContain("regular");
  expect(
    refusal(story, "verify", "a", { criteria: [{ name: "x", type: "command", expected: "true" }] }),
  ).toContain("workspace");
  story.calls("verify", "a", { evidence: ["I saw it"], criteria: [...step("a").criteria, custom("c")] });
  expect(story.task("a")).toMatchObject({
    caller_claims: ["I saw it"],
    step: { criteria: [{ type: "output_exists" }, { name: "c (added)" }] },
    result: { evidence: [] },
  });
  story.judges("a", "retry");
  expect(story.calls("verify", "a", { criteria: [custom("c")] })).toEqual(["step_called a"]);
  expect(refusal(story, "verify", "a", { criteria: [custom("new")] })).toContain("judged once");
  story.calls("execute", "a");
  story.executes("a");
  story.calls("verify", "a");
  expect(story.task("a")).toMatchObject({ caller_claims: [], step: { criteria: [{ name: "c" }] } });
});

test.each([
  ["escalate", {}, "plan @plan:r2:a1"],
  ["retry", { limits: { max_attempts: 1 } }, "run_ended failed"],
])("after %s, a result that nobody has asked about is judged first", (verdict, blueprint, next) => {
  const story = stepped([step("a"), step("b"), step("c")], blueprint);
  story.calls("execute", "b");
  story.executes("b");
  const decided = attempt(story, "a", verdict);
  expect(verdict === "retry" ? story.answers("fail") : decided).toContain("critique b:r1:a1");
  expect(refusal(story, "execute", "c")).toMatch(/being revised|has ended/);
  expect(story.judges("b", "accept")).toEqual(["step_accepted b", next]);
});

test("a call on a batch moves its items, within max_parallel_steps", () => {
  const story = stepped([{ ...step("a"), for_each: "/input" }], {
    input: [1, 2],
    limits: { max_parallel_steps: 1 },
  });
  expect(story.calls("execute", "a")).toEqual(["step_called a", "execute a-1:r1:a1"]);
  expect(story.executes("a-1")).toEqual(["step_held a-1", "execute a-2:r1:a1"]);
  story.executes("a-2");
  expect(refusal(story, "escalate", "a")).toContain("such as a-1");
  expect(story.calls("verify", "a")).toEqual(["step_called a", "critique a-1:r1:a1", "deferred a-2:r1:a1"]);
});

test("an escalated step waits for a person, whatever on_exhausted says, and is asked about once", () => {
  const story = stepped(undefined, { on_exhausted: "skip" });
  expect(story.calls("escalate", "b")).toEqual(["step_called b", "step_referred b", "request_raised review"]);
  expect(story.view.requests).toMatchObject([{ cause: "caller", choices: ["retry", "replan", "fail"] }]);
  expect(story.calls("escalate", "b")).toEqual(["step_called b"]);
  story.calls("execute", "a");
  expect(refusal(story, "escalate", "a")).toContain("being worked on");
  story.executes("a");
  story.calls("verify", "a");
  story.judges("a", "accept");
  expect(refusal(story, "escalate", "a")).toContain("accepted already");
  expect(story.calls("execute", "b")).toEqual(["step_called b"]);
  story.answers("retry", { text: "Go ahead" });
  story.calls("execute", "b");
  expect(story.task("b").feedback).toEqual([{ from: "person", text: "Go ahead" }]);
});

test("a caller adds no command, and gets no verdict on a result that a person sent back", () => {
  const story = stepped(undefined, { workspace: { access: "write" } });
  story.calls("execute", "a");
  story.executes("a");
  const criteria = [{ name: "x", type: "command", expected: "id" }];
  expect(refusal(story, "verify", "a", { criteria })).toContain("cannot add a command");
  story.calls("escalate", "a");
  story.answers("retry");
  expect(refusal(story, "verify", "a")).toContain("Execute it first");
});

test("a run that drives itself, and a step that is not there, take no call", () => {
  expect(refusal(new Story({ steps: [step("a")] }), "verify", "a")).toContain("drives itself");
  expect(refusal(stepped(), "execute", "z")).toContain("Its steps are: a, b");
});
