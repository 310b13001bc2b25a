import { hashOf } from "@tercet/base";
import { NO_USAGE } from "@tercet/run";
import { describe, expect, test } from "vitest";
import { Story, step } from "./rules.fixtures.ts";

const look = (id) => ({ ...step(id), then_plan: true });

describe("then_plan", () => {
  test("plans the rest without using a replan, and leaves the replans for later", () => {
    const story = new Story({ limits: { max_replans: 1 } });
    story.plans(look("look"), step("sketch", "look"));
    expect(story.ends("look", "accept")).toEqual([
      "step_accepted look",
      "replan_called look",
      "plan @plan:r2:a1",
    ]);
    expect(story.plans(step("sketch", "look"))).toEqual(["plan_adopted", "execute sketch:r2:a1"]);
    expect(story.ends("sketch", "escalate").at(-1)).toBe("plan @plan:r3:a1");
    story.plans(step("other"));
    expect(story.ends("other", "escalate").at(-1)).toBe("request_raised review");
  });

  test("lets another step's open approval be answered first", () => {
    const story = new Story({ steps: [look("look"), step("pay")] });
    story.parks("pay");
    expect(story.ends("look", "accept")).toEqual(["step_accepted look", "replan_called look"]);
    expect(story.answers("approve")).toEqual(["execute pay:r1:a1"]);
    expect(story.ends("pay", "accept")).toEqual(["step_accepted pay", "plan @plan:r2:a1"]);
  });

  test("on a batch plans once, when every item is done", () => {
    const story = new Story({ input: [1, 2], steps: [{ ...look("each"), for_each: "/input" }] });
    expect(story.ends("each-1", "accept")).toEqual(["step_accepted each-1"]);
    expect(story.ends("each-2", "accept").slice(-2)).toEqual(["replan_called each", "plan @plan:r2:a1"]);
  });

  test("is taken up by a retry of a run that ended before the rest was planned", () => {
    const story = new Story({ steps: [look("look")] });
    story.ends("look", "accept");
    story.commands("cancel");
    story.halts();
    expect(new Story({ retrying: story }).opening.slice(-2)).toEqual([
      "replan_called look",
      "plan @plan:r2:a1",
    ]);
  });

  test("cannot go on for ever", () => {
    const story = new Story();
    for (let round = 0; round < 20; round++) {
      story.plans(look(`look${round}`));
      story.ends(`look${round}`, "accept");
    }
    story.plans(look("again"));
    expect(story.view.requests[0].message).toContain("limit of 20");
  });
});

describe("a failing command", () => {
  const testing = (id, expected = "pytest") => ({
    ...step(id),
    criteria: [{ name: "tests", type: "command", expected }],
  });

  function escalated(passed) {
    const story = new Story({ steps: [testing("fix")] });
    story.executes("fix");
    story.judges("fix", "escalate", { criteria_results: [{ name: "tests", expected: "pytest", passed }] });
    return story;
  }

  test.for([
    ["is changed", false, testing("next", "true"), "request_raised approval"],
    ["is dropped", false, step("next"), "request_raised approval"],
    ["moves to another step", false, testing("next"), "plan_adopted"],
    ["passes, and is dropped", true, step("next"), "plan_adopted"],
  ])("that %s", ([_name, passed, revised, outcome]) => {
    expect(escalated(passed).plans(revised)[0]).toBe(outcome);
  });

  test("cannot be dropped in two revisions, by way of a step that never runs", () => {
    const story = escalated(false);
    story.plans(look("look"), { ...testing("later"), depends_on: ["look"] });
    story.ends("look", "accept");
    expect(story.plans(step("easy"))).toEqual(["request_raised approval"]);
    expect(story.answers("deny", { text: "Keep the tests" })).toEqual(["plan @plan:r3:a2"]);
  });
});

test("a plan cannot keep the changes of a step that has none", () => {
  const story = new Story({ steps: [step("a")] });
  story.ends("a", "escalate");
  story.plans({ ...step("b"), keeps_changes_of: "a" });
  expect(story.view.requests[0].message).toContain('keeps_changes_of names "a"');
});

test("a run's checks are applied though its budget is spent", () => {
  const story = new Story({
    checks: [{ name: "c", type: "output_exists" }],
    limits: { max_tokens: 10 },
    steps: [step("a")],
  });
  story.executes("a");
  const { result } = story.run.steps[0].attempts[0];
  const verdict = {
    step_id: "a",
    attempt_number: 1,
    result_hash: hashOf(result),
    judged_by: "model",
    verdict: "accept",
    reason: "",
    criteria_results: [],
  };
  expect(
    story.report("a", { type: "verdict", verdict }, { usage: { ...NO_USAGE, input_tokens: 11 } }),
  ).toEqual(["step_accepted a", "review @final:r1:a1"]);
  expect(story.reviews("accept").at(-1)).toBe("run_ended succeeded");
});
