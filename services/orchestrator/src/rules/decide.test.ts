import { NO_USAGE } from "@tercet/run";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Story, step } from "./rules.fixtures.ts";

const oneAttempt = { max_attempts: 1 };

describe("accept and retry", () => {
  test("a planned run goes from plan to steps to the final review", () => {
    const story = new Story();
    expect(story.opening).toEqual(["run_started", "plan @plan:r1:a1"]);
    expect(story.plans(step("a"), step("b", "a"))).toEqual(["plan_adopted", "execute a:r1:a1"]);
    expect(story.executes("a")).toEqual(["critique a:r1:a1"]);
    expect(story.judges("a", "accept")).toEqual(["step_accepted a", "execute b:r1:a1"]);
    expect(story.ends("b", "accept")).toEqual(["step_accepted b", "review @final:r1:a1"]);
    expect(story.reviews("accept")).toEqual(["final_review_recorded", "run_ended succeeded"]);
    expect(story.view.output).toEqual({ b: "output of b" });
  });

  test("independent steps start together, up to the limit", () => {
    const story = new Story({ steps: [step("a"), step("b"), step("c")], limits: { max_parallel_steps: 2 } });
    expect(story.opening).toEqual(["run_started", "plan_adopted", "execute a:r1:a1", "execute b:r1:a1"]);
    expect(story.ends("b", "accept")).toEqual(["step_accepted b", "execute c:r1:a1"]);
  });

  test("a retry carries the critic's reason and the writes already made", () => {
    const story = new Story({ steps: [step("a")] });
    const writes = [{ tool: "pay", arguments: { id: 1 }, outcome: "succeeded" }];
    story.executes("a", { writes });
    expect(story.judges("a", "retry")).toEqual(["execute a:r1:a2"]);
    expect(story.task("a")).toMatchObject({ feedback: [{ from: "critic", text: "why retry" }], writes });
  });

  test("a step named like an object's own machinery is a step like any other", () => {
    const story = new Story({ steps: [step("__proto__")] });
    story.ends("__proto__", "accept");
    expect(JSON.stringify(story.view.output)).toBe('{"__proto__":"output of __proto__"}');
  });
});

describe("the three classic faults", () => {
  const escalated = () => {
    const story = new Story({ steps: [step("a"), step("b", "a"), step("c", "b")] });
    story.ends("a", "accept");
    expect(story.ends("b", "escalate")).toEqual(["step_escalated b", "replan_called b", "plan @plan:r2:a1"]);
    return story;
  };

  test("a replan does not forget accepted work", () => {
    const story = escalated();
    expect(story.task().revising).toMatchObject({
      reasons: ["Step b: why escalate"],
      kept: [{ id: "a", status: "accepted", output: "output of a" }],
      unfinished: [{ step: { id: "b" } }, { step: { id: "c" } }],
    });
    expect(story.plans(step("d", "a"))).toEqual(["plan_adopted", "execute d:r2:a1"]);
    expect(story.task("d").dependencies).toEqual([{ step_id: "a", output: "output of a" }]);
    story.ends("d", "accept");
    expect(story.task()).toMatchObject({
      steps: [{ id: "a" }, { id: "d" }],
      revised_because: ["why escalate"],
    });
  });

  test("a replan does not skip the new plan's first step, even under the escalated step's id", () => {
    const story = escalated();
    const revised = { ...step("b"), description: "Do b another way" };
    expect(story.plans(revised, step("e", "b"))).toEqual(["plan_adopted", "execute b:r2:a1"]);
    expect(story.task("b")).toMatchObject({ step: revised, attempt_number: 1, feedback: [] });
    expect(story.view.replaced_steps.map(({ id }) => id)).toEqual(["b", "c"]);
  });

  test.each([
    ["human", ["request_raised review"], "waiting"],
    ["replan", ["step_escalated a", "replan_called a", "plan @plan:r2:a1"], "running"],
    ["skip", ["step_skipped a", "run_ended partial"], "partial"],
    ["fail", ["failure_called", "run_ended failed"], "failed"],
  ])("an exhausted step is never dropped: on_exhausted %s", (on_exhausted, decided, status) => {
    const story = new Story({ steps: [step("a"), step("b")], on_exhausted });
    story.ends("b", "accept");
    story.ends("a", "retry");
    story.ends("a", "retry");
    expect(story.ends("a", "retry")).toEqual(["step_exhausted a", ...decided]);
    expect(story.view.status).toBe(status);
  });
});

describe("an exhausted step is not swept away by another step's escalation", () => {
  const bothEnd = (on_exhausted) => {
    const story = new Story({ steps: [step("must"), step("other")], on_exhausted, limits: oneAttempt });
    story.ends("other", "escalate");
    return [story, story.ends("must", "retry").slice(1)];
  };

  test("its policy is applied first", () => {
    expect(bothEnd("fail")[1]).toEqual(["failure_called", "run_ended failed"]);
    expect(bothEnd("skip")[1]).toEqual(["step_skipped must", "plan @plan:r2:a1"]);
  });

  test("if the revision leaves it out, the final review is told", () => {
    const [story] = bothEnd("human");
    story.plans(step("new"));
    story.ends("new", "accept");
    expect(story.task().dropped_steps[0]).toEqual({ description: "Do must", last_rejection: "why retry" });
  });
});

describe("a parked call", () => {
  const call = { call_id: "c", tool: "pay", arguments: { id: 1 } };
  const parks = (story, kind) => {
    const writes = kind === "approval" ? [] : [{ ...call, attempt_id: "a:r1:a1", outcome: "unknown" }];
    return story.report("a", { type: "parked", kind, call, reason: "why" }, { writes });
  };

  test.each([
    ["approval", "approve"],
    ["approval", "deny"],
    ["unknown_outcome", "done"],
    ["unknown_outcome", "repeat"],
  ])("%s answered with %s resumes the same attempt", (kind, choice) => {
    const story = new Story({ steps: [step("a")] });
    expect(parks(story, kind)).toEqual(["step_parked a", `request_raised ${kind}`]);
    expect(story.answers(choice, { text: "note" })).toEqual(["execute a:r1:a1"]);
    expect(story.task("a").ruling).toEqual({ request_id: "q1", call, choice, text: "note" });
  });

  test("an escalation withdraws an approval", () => {
    const story = new Story({ steps: [step("a"), step("b")] });
    parks(story, "approval");
    expect(story.ends("b", "escalate").slice(2)).toEqual(["request_withdrawn q1", "plan @plan:r2:a1"]);
  });

  test.each([
    ["an approval", (story) => parks(story, "approval")],
    ["the review of a fault", (story) => story.faults("a")],
  ])("a step whose request, %s, is withdrawn for a revision has not failed", (_name, raise) => {
    const story = new Story({ steps: [step("a"), step("b")] });
    raise(story);
    story.ends("b", "escalate");
    expect(story.view.steps.map(({ status }) => status)).toEqual(["pending", "escalated"]);
  });

  test("an unknown outcome is settled before any replan", () => {
    const story = new Story({ steps: [step("a"), step("b")] });
    story.ends("b", "escalate");
    expect(parks(story, "unknown_outcome")).toEqual(["step_parked a", "request_raised unknown_outcome"]);
    story.answers("done");
    expect(story.ends("a", "accept")).toEqual(["step_accepted a", "plan @plan:r2:a1"]);
  });

  test.each([undefined, [{ ...call, outcome: "unknown" }]])(
    "a fault with the writes %j also holds up a replan",
    (writes) => {
      const story = new Story({ steps: [step("a"), step("b")] });
      story.report("a", { type: "fault", reason: "The server is down." }, { writes });
      expect(story.ends("b", "escalate")).toEqual(["step_escalated b", "replan_called b"]);
      expect(story.view.requests).toMatchObject([{ choices: ["retry", "fail"] }]);
    },
  );

  test("a run that fails names the write whose outcome stays unknown", () => {
    const story = new Story({ steps: [step("a")] });
    parks(story, "unknown_outcome");
    story.answers("fail");
    expect(story.view.reason).toContain('not known whether this write happened: pay {"id":1}');
  });
});

test("a task lists the writes of its step's earlier attempts and of earlier plans, and leaves the accepted ones of its own plan to their claims", () => {
  const story = new Story({ steps: [step("a"), step("b", "a")] });
  const writing = (id) =>
    story.executes(id, { writes: [{ tool: id, outcome: "succeeded", idempotency_key: id }] });
  const earlier = (id) =>
    story.task(id).earlier_writes.map(({ tool, belongs_to }) => `${tool} ${belongs_to}`);
  writing("a");
  story.judges("a", "accept");
  expect(earlier("b")).toEqual([]);
  writing("b");
  story.judges("b", "retry");
  expect(earlier("b")).toEqual(["b this_step"]);
  story.ends("b", "escalate");
  story.plans(step("c"));
  expect(earlier("c")).toEqual(["b unaccepted_work", "a other_work"]);
});

describe("escalation", () => {
  test("starts no new step, and waits for running attempts to be judged", () => {
    const story = new Story({ steps: [step("a"), step("b"), step("c", "b")] });
    expect(story.ends("a", "escalate")).toEqual(["step_escalated a", "replan_called a"]);
    expect(story.ends("b", "accept")).toEqual(["step_accepted b", "plan @plan:r2:a1"]);
  });

  test("withdraws open reviews, and raises them again if the plan stays", () => {
    const story = new Story({ steps: [step("a"), step("b")], limits: { ...oneAttempt, max_replans: 0 } });
    story.ends("a", "retry");
    expect(story.ends("b", "escalate").slice(2)).toEqual(["request_withdrawn q1", "request_raised review"]);
    expect(story.answers("accept")).toEqual(["replan_dropped", "step_accepted b", "request_raised review"]);
    expect(story.view.requests).toMatchObject([{ id: "q3", step_id: "a" }]);
  });

  test("goes to a person when replans are used up, who can allow one more", () => {
    const story = new Story({ steps: [step("a")], limits: { max_replans: 1 } });
    story.ends("a", "escalate");
    story.plans(step("b"));
    expect(story.ends("b", "escalate").at(-1)).toBe("request_raised review");
    expect(story.answers("replan", { text: "Try c" })).toEqual(["replan_called", "plan @plan:r3:a1"]);
    expect(story.task().revising.reasons).toContain("ops chose replan: Try c");
    story.plans(step("c"));
    expect(story.ends("c", "escalate").at(-1)).toBe("request_raised review");
  });

  test("goes to a person when the revision is the same work under other ids", () => {
    const story = new Story({ steps: [step("a"), step("b", "a")] });
    story.ends("a", "accept");
    story.ends("b", "escalate");
    expect(story.plans({ ...step("b", "a"), id: "b2" })).toEqual(["request_raised review"]);
    expect(story.view.requests[0].message).toContain("repeats an earlier one");
  });

  test("follows a final review that finds something missing", () => {
    const story = new Story({ steps: [step("a")], final_review: true });
    story.ends("a", "accept");
    expect(story.reviews("escalate")).toEqual(["final_review_recorded", "replan_called", "plan @plan:r2:a1"]);
    story.plans(step("b"));
    expect(story.ends("b", "accept")).toEqual(["step_accepted b", "review @final:r2:a1"]);
  });
});

describe("requests", () => {
  const exhausted = () => {
    const story = new Story({ steps: [step("a"), step("b", "a")], limits: oneAttempt });
    story.ends("a", "retry");
    return story;
  };

  test.each([
    ["retry", ["step_reopened a", "execute a:r1:a2"]],
    ["replan", ["step_escalated a", "replan_called a", "plan @plan:r2:a1"]],
    ["accept", ["step_accepted a", "execute b:r1:a1"]],
    ["skip", ["step_skipped a", "execute b:r1:a1"]],
    ["fail", ["failure_called", "run_ended failed"]],
    ["reply", ["command_refused"]],
  ])("a review answered with %s", (choice, decided) => {
    expect(exhausted().answers(choice)).toEqual(decided);
  });

  test("a person's advice reaches the executor, and their acceptance is marked as theirs", () => {
    const story = exhausted();
    story.answers("retry", { text: "Use euros" });
    expect(story.task("a").feedback.at(-1)).toEqual({ from: "person", text: "Use euros" });
    story.ends("a", "retry");
    story.answers("accept");
    expect(story.view.steps[0].accepted_by).toBe("person");
  });

  test("a step after a skipped one is told that the output is missing", () => {
    const story = exhausted();
    story.answers("skip");
    expect(story.task("b").dependencies).toEqual([{ step_id: "a", output: undefined }]);
    expect(story.ends("b", "accept").at(-1)).toBe("run_ended partial");
  });

  test("a second answer is refused", () => {
    const story = exhausted();
    story.answers("skip");
    expect(story.answers("fail", { request_id: "q1" })).toEqual(["command_refused"]);
  });

  test("a run waits only when nothing else can move", () => {
    const story = new Story({ steps: [step("a"), step("b")], limits: oneAttempt });
    story.ends("a", "retry");
    expect(story.view.status).toBe("running");
    story.ends("b", "accept");
    expect(story.view.status).toBe("waiting");
  });

  test("a failing run first has its running attempts judged, and keeps what was accepted", () => {
    const story = new Story({ steps: [step("a"), step("b"), step("c", "b")], limits: oneAttempt });
    story.ends("a", "retry");
    expect(story.answers("fail")).toEqual(["failure_called"]);
    expect(story.ends("b", "accept")).toEqual(["step_accepted b", "run_ended failed"]);
    expect(story.view).toMatchObject({
      output: { b: "output of b" },
      steps: [{ status: "failed" }, {}, { status: "not_run" }],
    });
  });

  test("a reply needs text, and goes to the planner", () => {
    const story = new Story();
    expect(story.report(undefined, { type: "question", question: "Which?" })).toEqual([
      "request_raised clarification",
    ]);
    expect(story.answers("reply", { text: " " })).toEqual(["command_refused"]);
    expect(story.answers("reply", { text: "That" })).toEqual(["plan @plan:r1:a2"]);
    expect(story.task().clarifications).toEqual([{ question: "Which?", reply: "That" }]);
  });
});

describe("what cannot be trusted", () => {
  const stalled = ["step_stalled a", "request_raised review"];

  test("a critic that fails does not accept, and only the critique is repeated", () => {
    const story = new Story({ steps: [step("a")] });
    story.executes("a");
    expect(story.faults("a")).toEqual(stalled);
    expect(story.answers("retry")).toEqual(["critique a:r1:a1"]);
    expect(story.awaited("a").resumption).toBe(1);
  });

  test("an executor cannot report a verdict", () => {
    const story = new Story({ steps: [step("a")] });
    story.executes("a");
    expect(story.report("a", { type: "verdict", verdict: {} }, { role: "executor" })).toEqual([]);
  });

  test.each([
    ["another result", "completed", { result_hash: "other" }],
    ["a result that was not completed", "partial", {}],
    ["a failed criterion", "completed", { criteria_results: [{ name: "c", passed: false }] }],
  ])("an acceptance of %s does not count", (_name, status, verdict) => {
    const story = new Story({ steps: [step("a")] });
    story.executes("a", { status });
    expect(story.judges("a", "accept", verdict)).toEqual(stalled);
  });

  test("a plan that is not valid never runs, whoever sends it", () => {
    expect(new Story().plans(step("a"), step("b", "missing"))).toEqual(["request_raised review"]);
  });
});

test("whatever roles and people say, a run is never stuck, never succeeds falsely, and ignores repeats", () => {
  const settings = fc.record({
    on_exhausted: fc.constantFrom("human", "replan", "skip", "fail"),
    approvals: fc.record({ plans: fc.constantFrom("always", "never") }),
    limits: fc.record({
      max_wait: fc.constant("1h"),
      max_attempts: fc.integer({ min: 1, max: 2 }),
      max_replans: fc.nat(2),
      max_parallel_steps: fc.integer({ min: 1, max: 3 }),
    }),
  });
  fc.assert(
    fc.property(settings, fc.infiniteStream(fc.noBias(fc.nat(1000))), (blueprint, dice) => {
      const pick = (options) => options[dice.next().value % options.length];
      const story = new Story({ ...blueprint, input: [1, 2] });
      for (let moves = 0; moves < 60 && !story.run.ending; moves++) {
        const open = [...story.run.awaited_tasks, ...story.run.requests];
        expect(open).not.toEqual([]);
        const { kind, step_id, id, choices } = pick(open);
        if (dice.next().value % 200 === 0) {
          story.commands("cancel");
          story.halts();
        } else if (dice.next().value % 30 === 0) story.passes(40).ticks();
        else if (choices) story.answers(pick(choices), { request_id: id, text: "text" });
        else if (dice.next().value % 10 === 1) story.faults(step_id);
        else if (dice.next().value % 10 === 0)
          story.report(step_id, { type: "paused" }, { usage: { ...NO_USAGE, cost_usd: 4 } });
        else if (kind === "execute" && dice.next().value % 4 === 0) story.parks(step_id);
        else if (kind === "plan")
          story.plans(
            step(`a${moves}`),
            { ...step(pick(["each", `b${moves}`])), for_each: "/input" },
            step(`c${moves}`, `a${moves}`),
          );
        else if (kind === "execute") story.executes(step_id);
        else if (kind === "critique") story.judges(step_id, pick(["accept", "accept", "retry", "escalate"]));
        else story.reviews(pick(["accept", "escalate"]));

        expect(story.run.awaited_tasks.length).toBeLessThanOrEqual(blueprint.limits.max_parallel_steps);
        story.give(pick(story.inputs.filter(({ type }) => type !== "tick")));
        expect(story.events).toEqual([]);
      }
      const { status, steps, final_review, requests, tasks } = story.view;
      if (story.run.ending) expect([...requests, ...tasks]).toEqual([]);
      if (status !== "succeeded") return;
      expect(steps.filter((view) => view.status !== "accepted")).toEqual([]);
      expect(final_review.verdict).toBe("accept");
    }),
  );
});
