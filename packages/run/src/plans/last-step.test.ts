import { expect, test } from "vitest";
import { findLastStepProblems, withLastStepCriteria } from "./last-step.ts";

const step = (id, more) => ({ id, description: id, criteria: [], ...more });
const tester = (more) => step("test", { specialist: "tester", ...more });

test.each([
  ["a tester after a chain", [step("a"), step("b"), tester()], undefined],
  [
    "a tester that is listed first",
    [tester({ depends_on: ["a"] }), step("a", { depends_on: [] })],
    undefined,
  ],
  ["a look", [step("a", { then_plan: true })], undefined],
  ["no tester", [step("a")], 'add one after "a"'],
  ["work after the tester", [tester(), step("a")], 'add one after "a"'],
  ["work beside the tester", [step("a"), tester({ depends_on: [] })], 'add "a" to the depends_on of "test"'],
  ["a tester over a list, which may be empty", [tester({ for_each: "/input" })], "for_each"],
])("a plan with %s", (_name, steps, problem) => {
  expect(findLastStepProblems({ steps }, "tester")).toEqual(
    problem ? [expect.stringContaining(problem)] : [],
  );
});

test("the blueprint's criteria go to the last step, and to no step of a plan that looks first", () => {
  const criteria = [{ name: "seen", type: "tool_called", expected: "workspace__browser_open" }];
  const criteriaIn = (...steps) =>
    withLastStepCriteria({ steps }, { goal: {}, blueprint: { last_step: { criteria } } }).steps.map(
      (step) => step.criteria,
    );
  expect(criteriaIn(step("a"), tester())).toEqual([[], criteria]);
  expect(criteriaIn(step("a", { then_plan: true }), step("b"))).toEqual([[], []]);
});
