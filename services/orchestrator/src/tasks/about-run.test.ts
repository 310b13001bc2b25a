import { expect, test } from "vitest";
import { Story, step } from "../rules/rules.fixtures.ts";
import { stepsToReview } from "./about-run.ts";

test("the final review has excerpts of an item's calls only if a write is in doubt, or no model accepted it", () => {
  const story = new Story({
    input: [1, 2, 3, 4],
    steps: [{ ...step("each"), for_each: "/input" }],
    limits: { max_attempts: 1 },
  });
  for (const [n, outcome, verdict, judged_by = "model"] of [
    [1, "succeeded", "accept"],
    [2, "unknown", "accept"],
    [3, "succeeded", "retry"],
    [4, "succeeded", "accept", "checks"],
  ]) {
    const step_id = `each-${n}`;
    const result = { step_id, status: "completed", output: n, evidence: [`call ${n}`], execution_time_ms: 1 };
    const writes = [{ tool: "pay", arguments: { n }, outcome, idempotency_key: `${n}` }];
    story.report(step_id, { type: "result", result }, { writes });
    story.judges(step_id, verdict, { judged_by });
  }
  story.answers("accept");
  expect(stepsToReview(story.run)).toMatchObject([
    { output: [1, 2, 3, 4], evidence: ["call 2", "call 3", "call 4"] },
  ]);
});
