import { expect, test } from "vitest";
import { Story, step } from "./rules.fixtures.ts";

const output = { type: "object", required: ["paid"], properties: { paid: { type: "number" } } };
const callStep = { ...step("pay"), call: { tool: "pay" } };

test("the last step is held to the schema, and its output is the result", () => {
  const story = new Story({ steps: [step("a"), step("b")], output });
  expect(story.view.steps.map(({ criteria }) => criteria.map(({ name }) => name))).toEqual([
    ["c"],
    ["c", "result"],
  ]);
  story.ends("a", "accept");
  story.executes("b", { output: '{"paid": 5}' });
  story.judges("b", "accept");
  expect(story.view).toMatchObject({ status: "succeeded", result: { paid: 5 } });
});

test("not even a person can make a run succeed with an answer that does not fit", () => {
  const story = new Story({ steps: [step("a")], output, limits: { max_attempts: 1, max_replans: 0 } });
  story.ends("a", "retry");
  story.answers("accept");
  expect(story.view.requests).toMatchObject([
    { message: expect.stringContaining("does not fit the run's output schema"), choices: ["replan", "fail"] },
  ]);
});

test("with no planner, a call whose result does not fit fails the run, and is not made again", () => {
  const story = new Story({ plan: { steps: [callStep] }, output });
  story.executes("pay", { output: { paid: "five" } });
  expect(story.judges("pay", "accept")).toEqual(["step_accepted pay", "failure_called", "run_ended failed"]);
  expect(story.view).toMatchObject({ result: null, reason: expect.stringContaining("paid") });
});

test.each([
  [{ type: "string" }, "1.10", "1.10"],
  [{ type: "string" }, '"quoted"', "quoted"],
  [{ enum: ["yes"] }, "yes", "yes"],
  [{ type: "boolean" }, false, false],
])("under %j, the output %j is the result %j", (schema, given, result) => {
  const story = new Story({ steps: [step("a")], output: schema });
  story.executes("a", { output: given });
  story.judges("a", "accept");
  expect(story.view).toMatchObject({ status: "succeeded", result });
});
