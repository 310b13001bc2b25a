import { expect, test } from "vitest";
import { failedCriterionTypesOf } from "./failed-criteria.ts";

const criteria = [
  { name: "tests", type: "command", expected: "npm test" },
  { name: "polite", type: "custom", expected: "It is polite." },
  { name: "goal", type: "output_exists" },
];

test.each([
  [{ name: "tests" }, "command"],
  [{ name: "polite", by_model: true }, "custom"],
  [{ name: "done_when", by_model: true }, "done_when"],
  [{ name: "goal", by_model: true }, "goal"],
  [{ name: "goal" }, "output_exists"],
  [{ name: "acceptance 2", by_model: true }, "acceptance"],
  [{ name: "polite", by_model: true, score: 3 }, "rubric"],
  [{ name: "claimed calls were made" }, "built_in"],
])("the failure %j has the type %s", (result, type) => {
  const failed = { ...result, passed: false };
  expect(failedCriterionTypesOf([{ name: "other", passed: true }, failed, failed], criteria)).toEqual([type]);
});
