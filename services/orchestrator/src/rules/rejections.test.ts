import { expect, test } from "vitest";
import { Story, step } from "./rules.fixtures.ts";

function rejected(story, { reason = "No", ...result } = {}) {
  const base = {
    step_id: "a",
    status: "completed",
    output: "same",
    evidence: ["a call"],
    execution_time_ms: 1,
    calls_hash: "h",
  };
  story.report("a", { type: "result", result: { ...base, ...result } });
  return story.judges("a", "retry", { reason })[0];
}

test.each([
  ["the same calls and output, in other words", { reason: "Still no" }, {}, "step_exhausted a"],
  ["the same calls and rejection", { output: "other" }, {}, "step_exhausted a"],
  ["other calls", { calls_hash: "other" }, {}, "execute a:r1:a3"],
  ["another output and rejection", { output: "other", reason: "Closer" }, {}, "execute a:r1:a3"],
  ["another output, and no calls", { output: "other", evidence: [] }, {}, "execute a:r1:a3"],
  ["the rule turned off", {}, { same_attempt: false }, "execute a:r1:a3"],
])("a retry with %s", (_name, second, guardrails, next) => {
  const story = new Story({ steps: [step("a")], guardrails });
  rejected(story);
  expect(rejected(story, second)).toBe(next);
});

test("a halt's reason is in the ending, whatever the critic said and however the run ends", () => {
  const halted = { status: "failed", halt: { pattern: "cycle", reason: "It went round." } };
  const exhausted = new Story({ steps: [step("a")], on_exhausted: "fail", limits: { max_attempts: 1 } });
  rejected(exhausted, halted);
  const cancelled = new Story({ steps: [step("a")] });
  rejected(cancelled, halted);
  cancelled.commands("cancel");
  cancelled.halts();
  for (const { view } of [exhausted, cancelled]) expect(view.reason).toContain("It went round.");
});

test("progress shows while a step executes, and a late copy changes nothing", () => {
  const story = new Story({ steps: [step("a")] });
  const says = (number) => story.report("a", { type: "progress", number, active_task: `Part ${number}` });
  expect([says(2), says(1), story.view.steps[0].active_task]).toEqual([
    ["attempt_progressed a"],
    [],
    "Part 2",
  ]);
  story.executes("a");
  expect(story.view.steps[0].active_task).toBeNull();
});
