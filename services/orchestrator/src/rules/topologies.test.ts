import { expect, test } from "vitest";
import { Story, step } from "./rules.fixtures.ts";

const STRONGER = { executor: { model: "small", effort: "low", last_attempt: { model: "large" } } };

test("with no planner the goal is one step, and what would be replanned goes to a person", () => {
  const story = new Story({ planning: "none", input: { a: 1 } });
  expect(story.opening).toEqual(["run_started", "plan_adopted", "execute goal:r1:a1"]);
  expect(story.task("goal")).toMatchObject({
    step: { description: "The goal" },
    values: { "/input": { a: 1 } },
  });
  expect(story.ends("goal", "escalate")).toEqual([
    "step_escalated goal",
    "replan_called goal",
    "request_raised review",
  ]);
  expect(story.view.requests[0].choices).toEqual(["retry", "accept", "skip", "fail"]);
  expect(story.answers("replan")).toEqual(["command_refused"]);
  expect(story.answers("retry")).toEqual(["replan_dropped", "step_reopened goal", "execute goal:r1:a2"]);
  expect(story.ends("goal", "accept")).toEqual(["step_accepted goal", "run_ended succeeded"]);
});

test.each([
  [undefined, "request_raised review"],
  ["model", "plan @plan:r2:a1"],
])("a runbook whose planning is %s meets an escalation with %s", (planning, next) => {
  const story = new Story({ plan: { steps: [step("a")] }, planning });
  expect(story.run.plans[0].source).toBe("blueprint");
  expect(story.ends("a", "escalate").at(-1)).toBe(next);
});

test("with checks alone, the planner's plan gets no final review and no custom criterion", () => {
  const story = new Story({ judging: "checks" });
  const custom = { ...step("a"), criteria: [{ name: "c", type: "custom", expected: "Good" }] };
  expect(story.plans(custom)).toEqual(["request_raised review"]);
  story.answers("retry");
  story.plans(step("a"));
  expect(story.ends("a", "accept")).toEqual(["step_accepted a", "run_ended succeeded"]);
});

test("only the last attempt has the stronger model", () => {
  const story = new Story({ steps: [step("a")], ...STRONGER });
  const models = [1, 2, 3].map(() => [story.task("a").model, story.ends("a", "retry")][0]);
  expect(models).toEqual([
    { model: "small", effort: "low" },
    { model: "small", effort: "low" },
    { model: "large" },
  ]);
});

test("a model that repeats itself hands over to the stronger one at once, which is then the last", () => {
  const story = new Story({ steps: [step("a")], ...STRONGER, limits: { max_attempts: 9 } });
  const repeat = () => [story.executes("a", { calls_hash: "same" }), story.judges("a", "retry")][1];
  repeat();
  expect(repeat()).toEqual(["step_reopened a", "execute a:r1:a3"]);
  expect(story.task("a").model.model).toBe("large");
  expect(repeat()).toEqual(["step_exhausted a", "request_raised review"]);
});

test("a rubric for final steps leaves the others unscored", () => {
  const rubric = { applies_to: "final_steps", criteria: { tone: { description: "Kind", threshold: 5 } } };
  const story = new Story({ steps: [step("a"), step("b", "a")], critic: { rubric } });
  expect(story.task("a").rubric).toBeUndefined();
  story.ends("a", "accept");
  expect(story.task("b").rubric).toMatchObject(rubric);
});

test("the same work for another specialist is a new plan", () => {
  const story = new Story({ specialists: { billing: { description: "Money" } } });
  story.plans(step("a"));
  story.ends("a", "escalate");
  expect(story.plans({ ...step("a"), specialist: "billing" })).toEqual(["plan_adopted", "execute a:r2:a1"]);
});
