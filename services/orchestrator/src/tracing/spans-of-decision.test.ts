import { foldEntry, narrowed } from "@tercet/run";
import { describe, expect, test } from "vitest";
import { decide } from "../rules/decide.ts";
import { Story, step, waitStep } from "../rules/rules.fixtures.ts";
import { spansOfDecision } from "./spans-of-decision.ts";

class TracedStory extends Story {
  give(input, terms) {
    const before = this.run;
    this.inputs.push(input);
    const entry = { at: this.now, events: decide(before, input, this.now, terms) };
    this.run = foldEntry(before, entry);
    const spans = spansOfDecision({ ...entry, before, run: this.run });
    this.spans = [...(this.spans ?? []), ...spans];
    return spans.map(({ name }) => name);
  }

  span(name) {
    const span = this.spans.find((exported) => exported.name === name);
    const parent = this.spans.find(({ span_id }) => span_id === span.parent_span_id)?.name;
    return { ...span.attributes, parent, minutes: Math.round((span.ended_ms - span.started_ms) / 60_000) };
  }

  get errors() {
    return this.spans.filter(({ failure }) => failure).map(({ name }) => name);
  }

  cancels() {
    return [...this.commands("cancel"), ...(this.run.ending ? [] : this.halts())];
  }
}

const ROOT = "invoke_workflow default";

describe("a request", () => {
  test("is told as it is raised, and its wait has the tool, the choice and who answered", () => {
    const story = new TracedStory({ steps: [step("a")] });
    expect(story.opening).toEqual(["run started, outcome to follow", "plan 1"]);
    expect(story.parks("a")).toEqual(["asked to approve pay"]);
    expect(story.passes(5).answers("deny")).toEqual(["approval: deny by ops, for pay"]);
    story.cancels();
    expect(story.span("asked to approve pay").parent).toBe("approval: deny by ops, for pay");
    expect(story.span("approval: deny by ops, for pay")).toMatchObject({
      parent: "step a: unfinished",
      minutes: 5,
      "tercet.request.tool": "pay",
      "tercet.request.choice": "deny",
      "tercet.request.answered_by": "ops",
    });
  });

  test.each([
    [
      "to approve the plan",
      "approval",
      { approvals: { plans: "always" } },
      (story) => story.plans(step("a")),
    ],
    [
      "the planner's question",
      "clarification",
      {},
      (story) => story.report(undefined, { type: "question", question: "PRIVATE" }),
    ],
    ["to review the run (fault)", "review", {}, (story) => story.faults(undefined)],
    ["to review a (fault)", "review", { steps: [step("a")] }, (story) => story.faults("a")],
    [
      "for the outcome of pay",
      "unknown_outcome",
      { steps: [step("a")] },
      (story) => story.parks("a", { kind: "unknown_outcome" }),
    ],
    [
      "for input to pay",
      "elicitation",
      { steps: [step("a")] },
      (story) => story.parks("a", { kind: "elicitation", elicitation: { mode: "url", message: "PRIVATE" } }),
    ],
  ])("that asked %s may expire or be withdrawn", (asked, kind, settings, raise) => {
    for (const [outcome, close] of [
      ["expired", (story) => story.passes(61).ticks()],
      ["withdrawn", (story) => story.cancels()],
    ]) {
      const story = new TracedStory({ ...settings, limits: { max_wait: "1h" } });
      expect(raise(story)).toEqual([`asked ${asked}`]);
      close(story);
      expect(story.span(`asked ${asked}`).parent).toMatch(`${kind}: ${outcome}`);
      expect(JSON.stringify(story.spans)).not.toMatch(/PRIVATE|key is bad|amount/);
    }
  });
});

test.each([
  ["wait: signal paid from ops", (story) => story.signals("paid", {})],
  ["wait: timed out, for the signal paid", (story) => story.ticks()],
  ["wait: abandoned", (story) => story.cancels()],
])("a wait can end as %s", (name, end) => {
  const story = new TracedStory({ steps: [waitStep("w", { signal: "paid", timeout: "1h" })] });
  expect(story.opening).toContain("began waiting for the signal paid");
  end(story.passes(name.includes("timed") ? 60 : 30));
  expect(story.span("began waiting for the signal paid").parent).toBe(name);
  expect(story.span(name)).toMatchObject({
    parent: expect.stringMatching(/^step w/),
    minutes: name.includes("timed") ? 60 : 30,
  });
});

test("a run that waits for its turn says so once, and then for how long", () => {
  const story = new TracedStory({ steps: [step("a")] });
  story.parks("a");
  const queued = { cause: "max_running", reason: "Full.", needs_model: true };
  const command = { command_id: "c", run_id: "r", request_id: "q1", choice: "approve" };
  expect(story.give({ type: "answer", principal: "ops", command, sent_at: story.now }, { queued })).toContain(
    "began waiting for its turn",
  );
  expect(story.passes(1).give({ type: "admit" }, { queued: { ...queued, cause: "workers" } })).toEqual([]);
  expect(story.passes(2).give({ type: "admit" })).toEqual(["waited for its turn"]);
  expect(story.span("began waiting for its turn").parent).toBe("waited for its turn");
  expect(story.span("waited for its turn").minutes).toBe(3);
});

test("a stepped run says which command it waits for", () => {
  const story = new TracedStory({ steps: [step("a")], stepped: true });
  expect(story.opening).toContain("asked its caller to execute a");
  expect(story.calls("execute", "a")).toEqual(["told to execute a"]);
  expect(story.executes("a")).toEqual(["asked its caller to verify a"]);
});

test.each([
  ["step_escalated", (story) => story.ends("a", "escalate")],
  ["attempts_used_up", (story) => story.ends("a", "retry")],
  ["write_check", (story) => [story.proposes("a"), story.checks("a", "escalate"), story.executes("a")]],
  ["final_review", (story) => [story.ends("a", "accept"), story.reviews("escalate")]],
  ["person", (story) => [story.faults("a"), story.answers("replan")]],
  ["message", (story) => [story.tells("PRIVATE"), story.interrupts("a")]],
])(
  "a plan that is revised for the cause %s is marked, and nothing in the mended run is an error",
  (cause, goWrong) => {
    const story = new TracedStory({ limits: { max_attempts: 1 }, on_exhausted: "replan" });
    story.plans(step("a"));
    goWrong(story);
    story.plans(step("b"));
    story.ends("b", "accept");
    story.reviews("accept");
    expect(story.span("plan 2: revised")["tercet.plan.causes"]).toEqual([cause]);
    expect(story.spans.map(({ name }) => name)).toContain(
      cause === "message" ? "message from ops" : `replan: ${cause}`,
    );
    expect(story.span(ROOT)).toMatchObject({
      "tercet.run.status": "succeeded",
      "tercet.final_review.verdict": "accept",
    });
    expect(story.errors).toEqual([]);
    expect(JSON.stringify(story.spans)).not.toMatch(/PRIVATE|why |The goal|Do a/);
  },
);

test("the errors of a failed run are the run and the step that failed it, with the role that had a fault", () => {
  const story = new TracedStory({ steps: [step("a"), step("b")] });
  story.parks("b");
  story.executes("a");
  story.faults("a");
  story.answers("fail", { request_id: "q2" });
  expect(story.errors).toEqual([ROOT, "step a: task_faulted"]);
  expect(story.span("step a: task_faulted")["tercet.step.faulted_role"]).toBe("critic");
});

test("a narrowed batch exports each item once, as it ends", () => {
  const items = Array.from({ length: 600 }, (_, index) => index);
  const story = new TracedStory({ input: { items }, steps: [{ ...step("each"), for_each: "/input/items" }] });
  for (let number = 1; number <= 200; number++) {
    story.run = narrowed(story.run);
    expect(story.ends(`each-${number}`, "accept")).toEqual([`step each-${number}`]);
  }
  expect(story.run.steps.length).toBeLessThan(250);
});

test("a retry whose log does not have the old run's span is still linked by the run's id", () => {
  const old = new Story({ steps: [step("a")] });
  const story = new TracedStory({ retrying: old });
  expect(story.opening).toEqual(["run started, outcome to follow", "retries an earlier run"]);
  expect(story.span("retries an earlier run")["tercet.previous_run.id"]).toBe("r");
});
