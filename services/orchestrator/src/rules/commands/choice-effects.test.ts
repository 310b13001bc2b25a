import { expect, test } from "vitest";
import { Story, step } from "../rules.fixtures.ts";

const callStep = { ...step("a"), call: { tool: "pay", arguments: {} } };

function after(act, options) {
  const story = new Story({ steps: [step("a"), step("b", "a")], ...options });
  act(story);
  return story;
}

const gatedCall = (on_exhausted) => () =>
  after((story) => story.parks("a"), { steps: [callStep, step("b", "a")], on_exhausted });

const SITUATIONS = {
  "a model's call": () => after((story) => story.parks("a")),
  "a model's call on its last attempt": () =>
    after((story) => story.parks("a"), { on_exhausted: "fail", limits: { max_attempts: 1 } }),
  "the last step": () =>
    after((story) => story.ends("a", "retry"), { steps: [step("a")], limits: { max_attempts: 1 } }),
  "a call step that goes to a person": gatedCall("human"),
  "a call step that is skipped": gatedCall("skip"),
  "a call step that is replanned": gatedCall("replan"),
  "a call step that fails the run": gatedCall("fail"),
  "a write in doubt": () => after((story) => story.parks("a", { kind: "unknown_outcome" })),
  "a step with no attempts left": () =>
    after((story) => story.ends("a", "retry"), { limits: { max_attempts: 1 } }),
  "a goal's plan": () => after(() => {}, { approvals: { plans: "always" } }),
  "a planner's plan": () =>
    after((story) => story.plans(step("a")), { steps: undefined, approvals: { plans: "always" } }),
  "a final review that failed": () =>
    after(
      (story) => {
        for (const id of ["a", "b"]) story.ends(id, "accept");
        story.faults();
      },
      { final_review: true },
    ),
};

test.each(Object.entries(SITUATIONS))(
  "for %s, a choice ends the run exactly if it says so",
  (_name, begin) => {
    const [{ effects, call }] = begin().view.requests;
    for (const { choice, ends_run } of effects) {
      for (const text of [undefined, "A note"]) {
        const story = begin();
        story.answers(choice, { text });
        // A call step whose call was denied fails, and its checks reject it.
        if (call && choice === "deny") story.ends("a", "retry");
        // Accepting the last step lets the run succeed, as approving its last call would.
        if (choice === "accept" && story.view.steps.length === 1) continue;
        const shouldEnd =
          ends_run === "yes" || ends_run === "maybe" || (ends_run === "without_text" && !text);
        expect([choice, text, story.view.ended_at !== null]).toEqual([choice, text, shouldEnd]);
      }
    }
  },
);
