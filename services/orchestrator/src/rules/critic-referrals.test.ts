import { expect, test } from "vitest";
import { Story, step } from "./rules.fixtures.ts";

const harm = "Order 7 was refunded twice.";

function harmed(options) {
  const story = new Story({
    steps: [step("a"), step("b"), step("c", "b")],
    on_exhausted: "skip",
    ...options,
  });
  story.executes("a");
  return story;
}

test("harm raises a review at once, and no write is checked and no step started until it is answered", () => {
  const story = harmed({ steps: [step("a"), step("b"), step("c", "b"), step("d")] });
  expect(story.judges("a", "escalate", { harm })).toEqual(["person_called a", "request_raised review"]);
  expect(story.view.requests).toMatchObject([
    { cause: "harm", step_id: "a", message: expect.stringContaining(harm) },
  ]);
  expect(story.proposes("d")).toEqual(["writes_proposed d", "deferred d:r1:a1:w1"]);
  expect(story.ends("b", "accept")).toEqual(["step_accepted b"]);
  expect(story.view.status).toBe("waiting");

  expect(story.answers("retry")).toEqual([
    "step_reopened a",
    "write_check d:r1:a1:w1",
    "execute a:r1:a2",
    "execute c:r1:a1",
  ]);
  expect(story.task("d").reported_harm).toEqual([harm]);
});

test("after a replan for harm, the attempts that were held, and those that propose later, are resumed only to end", () => {
  const story = harmed({ steps: ["a", "checked", "unchecked", "running"].map((id) => step(id)) });
  story.proposes("checked");
  story.judges("a", "escalate", { harm });
  story.checks("checked", "accept");
  story.proposes("unchecked");
  expect(story.answers("replan").slice(2)).toEqual([
    "task_dropped",
    "execute unchecked:r1:a1",
    "execute checked:r1:a1",
  ]);
  expect(story.proposes("running").slice(-2)).toEqual(["task_dropped", "execute running:r1:a1"]);
  const ids = ["checked", "unchecked", "running"];
  expect(ids.map((id) => story.task(id).must_end)).toEqual([true, true, true]);
  expect(ids.map((id) => story.executes(id, { status: "failed" })).at(-1)).toEqual([
    "step_escalated running",
    "replan_called running",
    "plan @plan:r2:a1",
  ]);
  story.plans(step("mend"));
  expect(story.task("mend").must_end).toBeUndefined();
});

test("a revision does not withdraw a review of harm", () => {
  const story = harmed();
  story.judges("a", "escalate", { harm });
  expect(story.ends("b", "escalate")).toEqual(["step_escalated b", "replan_called b"]);
  expect(story.answers("replan")).toEqual(["step_escalated a", "replan_called a", "plan @plan:r2:a1"]);
  expect(story.task().revising.reasons.at(-1)).toContain(harm);
});

test("a run that ends before anyone answers names the harm in its reason", () => {
  const story = harmed();
  story.judges("a", "escalate", { harm });
  story.commands("cancel");
  story.halts();
  expect(story.view.reason).toContain(`A harmful change was made: ${harm}`);
  const retry = new Story({ retrying: story });
  retry.executes("a");
  expect(retry.task("a").reported_harm).toEqual([harm]);
});

test("harm that the write check finds stops the attempt before its write", () => {
  const story = new Story({ steps: [step("a")] });
  story.proposes("a");
  expect(story.checks("a", "escalate", { harm })).toEqual([
    "write_check_recorded a",
    "person_called a",
    "request_raised review",
  ]);
  expect(story.view.requests[0].choices).toEqual(["retry", "replan", "skip", "fail"]);
});

const WRITE_CHECK_REFERRALS = {
  harm: (story) => story.checks("a", "escalate", { harm }),
  evidence: (story) => story.report("a", { type: "evidence_too_large", reason: "Too long." }),
  fault: (story) => story.report("a", { type: "fault", reason: "The key is wrong." }),
};

test.for([
  ["harm", "retry", ["step_reopened a", "execute a:r1:a2"]],
  ["evidence", "retry", ["step_reopened a", "execute a:r1:a2"]],
  ["harm", "replan", ["step_escalated a", "plan @plan:r2:a1"]],
  ["evidence", "replan", ["step_escalated a", "plan @plan:r2:a1"]],
  ["fault", "replan", ["step_escalated a", "plan @plan:r2:a1"]],
])("an attempt whose write check went to a person for %s reports before the %s", ([cause, choice, next]) => {
  const story = new Story({ steps: [step("a")] });
  story.proposes("a");
  WRITE_CHECK_REFERRALS[cause](story);
  expect(story.answers(choice)).toContain("execute a:r1:a1");
  expect(story.task("a").must_end).toBe(true);
  expect(story.executes("a", { status: "failed" })).toEqual(next);
  if (choice === "retry") expect(story.task("a").must_end).toBeUndefined();
});

test.for([
  ["harm", (story) => story.reviews("escalate", { harm })],
  ["evidence", (story) => story.report(undefined, { type: "evidence_too_large", reason: "Too long." })],
])("a final review goes to a person for %s, who may have the plan revised", ([cause, finish]) => {
  const story = new Story({ steps: [step("a")], final_review: true, limits: { max_replans: 0 } });
  story.ends("a", "accept");
  finish(story);
  expect(story.view.requests).toMatchObject([{ cause, choices: ["replan", "accept", "fail"] }]);
  expect(story.answers("replan")).toEqual(["replan_called", "plan @plan:r2:a1"]);
});
