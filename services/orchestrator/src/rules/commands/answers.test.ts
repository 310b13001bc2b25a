import { describe, expect, test } from "vitest";
import { Story, step } from "../rules.fixtures.ts";

const input_schema = {
  type: "object",
  properties: { amount: { type: "number", "x-unit": "USD" }, to: { type: "string", pattern: "^(?!\\.)" } },
  required: ["amount"],
};

function parked(blueprint = {}) {
  const story = new Story({ steps: [step("a")], ...blueprint });
  story.parks("a", { input_schema });
  return story;
}

describe("edited arguments", () => {
  test("are logged, and go to the executor beside the call that was shown", () => {
    const story = parked();
    const edited = { amount: 3, to: "x" };
    story.answers("approve", { arguments: edited });
    expect(story.task("a").ruling).toMatchObject({ call: { arguments: { amount: 5 } }, arguments: edited });
    expect(story.view.answers).toMatchObject([{ principal: "ops", at: story.now, arguments: edited }]);
  });

  test.each([
    ["approve", { amount: "3" }, "arguments/amount must be number"],
    ["approve", { to: "x" }, "required property 'amount'"],
    ["approve", { amount: 5, ammount: 3 }, 'no argument "ammount"'],
    ["deny", { amount: 3 }, "only when a call is approved"],
  ])("%s with %j is refused, and the request stays open", (choice, args, problem) => {
    const story = parked();
    expect(story.answers(choice, { arguments: args })).toEqual(["command_refused"]);
    expect(story.events[0].reason).toContain(problem);
    expect(story.view.requests).toHaveLength(1);
  });
});

test("a second answer is told who was first", () => {
  const story = parked();
  story.answers("deny");
  story.answers("approve", { request_id: "q1" });
  expect(story.events).toMatchObject([{ reason: expect.stringContaining("ops chose deny") }]);
});

test("a parked step gives up its slot, and an answer waits for one", () => {
  const story = new Story({ steps: [step("a"), step("b"), step("c")], limits: { max_parallel_steps: 1 } });
  expect(story.parks("a").at(-1)).toBe("execute b:r1:a1");
  expect(story.answers("approve")).toEqual(["deferred a:r1:a1"]);
  expect(story.ends("b", "accept")).toEqual(["step_accepted b", "execute a:r1:a1"]);
  expect(story.task("a").ruling.choice).toBe("approve");
});

test("a denial is remembered by later attempts, and a call step does not ask again", () => {
  const byModel = parked();
  byModel.answers("deny", { text: "Too much" });
  byModel.ends("a", "retry");
  expect(byModel.task("a").feedback.at(-1)).toEqual({
    from: "person",
    text: 'I denied pay {"amount":5}. Too much',
  });

  const byCall = parked({ steps: [{ ...step("a"), call: { tool: "pay" } }] });
  byCall.answers("deny");
  expect(byCall.ends("a", "retry")).toEqual(["step_exhausted a", "request_raised review"]);
});

describe("a gated plan", () => {
  const gated = (more) => new Story({ approvals: { plans: "always" }, ...more });

  test("waits for approval, and so does each revision", () => {
    const story = gated();
    expect(story.plans(step("a"))).toEqual(["request_raised approval"]);
    expect(story.answers("approve")).toEqual(["plan_adopted", "execute a:r1:a1"]);
    story.ends("a", "escalate");
    expect(story.plans(step("b"))).toEqual(["request_raised approval"]);
    expect(story.answers("approve")).toEqual(["plan_adopted", "execute b:r2:a1"]);
  });

  test("that is denied with a reason goes back to the planner", () => {
    const story = gated();
    story.plans(step("a"));
    expect(story.answers("deny", { text: "Check first" })).toEqual(["plan @plan:r1:a2"]);
    expect(story.task()).toMatchObject({
      denied_plan: { steps: [{ id: "a" }] },
      clarifications: [{ reply: "No. Check first" }],
    });
    story.plans(step("b"));
    expect(story.answers("deny")).toEqual(["failure_called", "run_ended failed"]);
  });

  test("cannot be got round by supplying one", () => {
    const story = gated({ steps: [step("a")] });
    expect(story.opening).toEqual(["run_started", "request_raised approval"]);
    expect(story.answers("deny", { text: "No" })).toEqual(["failure_called", "run_ended failed"]);
  });
});

describe("expiry", () => {
  const limits = { max_wait: "1h", max_attempts: 1 };

  test("denies an approval, once", () => {
    const story = parked({ limits });
    expect(story.passes(59).ticks()).toEqual([]);
    expect(story.passes(1).ticks()).toEqual(["request_expired q1", "execute a:r1:a1"]);
    expect(story.task("a").ruling).toMatchObject({ choice: "deny", expired: true });
    expect(story.ticks()).toEqual([]);
  });

  test("of any other request fails the run", () => {
    const story = new Story({ steps: [step("a")], limits });
    story.ends("a", "retry");
    expect(story.passes(60).ticks()).toEqual(["request_expired q1", "failure_called", "run_ended failed"]);
    expect(story.view.reason).toContain("nobody answered within 1h");
  });

  test("goes by when an answer was sent, and not by when it or the tick is handled", () => {
    const late = parked({ limits }).passes(61);
    expect(late.answers("approve")).toEqual(["command_refused"]);
    const queued = parked({ limits, steps: [step("a"), step("b")] });
    queued.parks("b");
    const sent_at = queued.passes(59).now;
    queued.passes(60);
    for (const id of ["a", "b"])
      expect(queued.answers("approve", { sent_at })).toEqual([`execute ${id}:r1:a1`]);
  });
});
