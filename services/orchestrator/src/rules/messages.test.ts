import { countReplans } from "@tercet/run";
import { expect, test } from "vitest";
import { Story, step, waitStep } from "./rules.fixtures.ts";

function planned(steps, blueprint) {
  const story = new Story({ limits: { max_replans: 0 }, ...blueprint });
  story.plans(...steps);
  return story;
}

test("nothing starts until the planner has read a message, and carrying on uses no replan", () => {
  const story = planned([step("a"), step("b"), step("c", "b")]);
  expect(story.tells("Be brief")).toEqual(["message_received"]);
  story.executes("b");
  expect(story.task("b").messages).toMatchObject([{ principal: "ops", text: "Be brief" }]);
  expect(story.judges("b", "accept")).toEqual(["step_accepted b"]);
  expect(story.interrupts("a")).toEqual(["step_interrupted a", "plan @plan:r2:a1"]);
  expect(story.task(undefined).revising).toMatchObject({
    may_carry_on: true,
    reasons: [],
    unfinished: [{ standing: "begun" }, { standing: "not begun" }],
  });

  expect(story.carriesOn()).toEqual(["messages_read", "execute a:r1:a1", "execute c:r1:a1"]);
  expect(story.task("a").messages).toMatchObject([{ text: "Be brief", is_read: true }]);
  expect(story.view.revision).toBe(1);
});

test("an executor is not given a message before it has been read", () => {
  const story = planned([step("a"), step("b", "a")]);
  story.parks("a");
  story.tells("Stop paying");
  expect(story.answers("approve")).toEqual(["execute a:r1:a1"]);
  expect(story.task("a").messages).toBeUndefined();
});

test("a revision withdraws only the approvals of the steps that it changes, and is no replan", () => {
  const story = planned([step("a"), step("b"), waitStep("w", { for: "1h" })]);
  story.parks("a");
  story.parks("b");
  expect(story.passes(10).tells("Send a replacement")).toEqual(["message_received", "plan @plan:r2:a1"]);
  expect(story.view.requests).toHaveLength(2);
  expect(story.task(undefined).revising.unfinished[0].calls_put_to_a_person).toEqual([
    { tool: "pay", arguments: { amount: 5 } },
  ]);

  const changed = { ...step("a"), description: "Replace it" };
  expect(story.plans(step("b"), waitStep("w", { for: "1h" }), changed)).toEqual([
    "request_withdrawn q1",
    "plan_adopted",
    "execute a:r2:a1",
  ]);
  expect(story.view).toMatchObject({
    requests: [{ id: "q2" }],
    waits: [{ until: "2026-01-01T01:00:00.000Z" }],
    messages: [{ is_read: true }],
  });
  expect(countReplans(story.run)).toBe(0);
  expect(story.answers("approve")).toEqual(["execute b:r1:a1"]);
});

test("an unchanged batch keeps its items and their requests", () => {
  const batch = { ...step("each"), for_each: "/input" };
  const story = planned([batch], { input: [1, 2] });
  story.ends("each-1", "accept");
  story.parks("each-2");
  story.tells("Also say so");
  expect(story.plans(batch, step("say", "each"))).toEqual(["plan_adopted"]);
  expect(story.view.steps.map(({ id, status }) => `${id} ${status}`)).toEqual([
    "each waiting",
    "each-1 accepted",
    "each-2 waiting",
    "say pending",
  ]);
});

test("a plan that was made before a later message or answer is thrown away", () => {
  const story = planned([step("a")]);
  story.parks("a");
  story.tells("One");
  story.tells("Two");
  expect(story.carriesOn()).toEqual(["plan @plan:r2:a2"]);
  story.answers("approve");
  expect(story.plans(step("z"))).toEqual(["execute a:r1:a1"]);
  expect(story.interrupts("a")).toEqual(["step_interrupted a", "plan @plan:r2:a3"]);
  expect(story.task(undefined).revising.unfinished[0].calls_put_to_a_person).toHaveLength(1);
  story.carriesOn();
  expect(story.task("a").ruling).toMatchObject({ choice: "approve" });
});

test("a message during the first planning, or a plan's approval, has the plan made again", () => {
  const story = new Story({ approvals: { plans: "always" } });
  story.tells("One");
  expect(story.plans(step("a"))).toEqual(["plan @plan:r1:a2"]);
  expect(story.plans(step("a"))).toEqual(["request_raised approval"]);
  expect(story.tells("Two")).toEqual(["message_received", "request_withdrawn q1", "plan @plan:r1:a3"]);
  story.plans(step("b"));
  expect(story.answers("approve")).toEqual(["plan_adopted", "execute b:r1:a1"]);
});

test("a written plan that is approved after a message has not read it", () => {
  const story = new Story({ steps: [step("a")], approvals: { plans: "always" } });
  expect(story.tells("Wait")).toEqual(["message_received"]);
  expect(story.answers("approve")).toEqual(["plan_adopted", "plan @plan:r2:a1"]);
});

test("a message is the reply to the planner's question", () => {
  const story = new Story();
  story.report(undefined, { type: "question", question: "Which order?" });
  expect(story.tells("A-7")).toEqual(["message_received", "plan @plan:r1:a2"]);
  expect(story.task(undefined).clarifications).toEqual([{ question: "Which order?", reply: "A-7" }]);
});

test("the planner cannot carry on past an escalation, and waits to hear whether a write happened", () => {
  const story = planned([step("a"), step("b")]);
  story.parks("b", { kind: "unknown_outcome" });
  story.tells("Hurry");
  expect(story.ends("a", "escalate")).toEqual(["step_escalated a", "replan_called a"]);
  story.answers("done");
  expect(story.interrupts("b")).toEqual(["step_interrupted b", "plan @plan:r2:a1"]);
  expect(story.task(undefined).revising.may_carry_on).toBeUndefined();
  expect(story.carriesOn()).toEqual(["request_raised review"]);
});

test("a verdict or a final review from before a message does not end the run", () => {
  const story = planned([step("a")]);
  story.executes("a");
  story.tells("In French");
  expect(story.judges("a", "accept", { covers_goal: true })).toEqual(["step_accepted a", "plan @plan:r2:a1"]);
  expect(story.carriesOn()).toEqual(["messages_read", "review @final:r1:a1"]);
  story.tells("And short");
  expect(story.reviews("accept")).toEqual(["final_review_recorded", "plan @plan:r2:a2"]);
  expect(story.carriesOn()).toEqual(["messages_read", "review @final:r1:a2"]);
  expect(story.task(undefined).messages).toHaveLength(2);
});

test("with no planner, a person reviews all the unread messages at once", () => {
  const story = new Story({ plan: { steps: [step("a"), step("b", "a")] } });
  expect(story.tells("One")).toEqual(["message_received", "request_raised review"]);
  expect(story.tells("Two")).toEqual(["message_received", "request_withdrawn q1", "request_raised review"]);
  expect(story.view.requests).toMatchObject([
    { message: expect.stringMatching(/"One".*"Two"/s), choices: ["accept", "fail"] },
  ]);
  expect(story.ends("a", "accept")).toEqual(["step_accepted a"]);
  expect(story.answers("accept")).toEqual(["messages_read", "execute b:r1:a1"]);
});

test("a run that ends with a message unread says so, and its retry has the message read", () => {
  const story = planned([step("a")]);
  story.tells("Do not pay");
  story.commands("cancel", { text: "Wrong order" });
  expect(story.tells("Too late")).toEqual([]);
  story.halts();
  expect(story.view.reason).toContain('from ops had not been read: "Do not pay"');
  const retry = new Story({ retrying: story });
  expect(retry.opening).toEqual(["run_started", "work_inherited", "plan @plan:r2:a1"]);
  expect(retry.view.messages).toMatchObject([
    { is_read: false },
    { text: expect.stringContaining("Wrong order"), is_read: true },
  ]);
});

test("only the first message to an ended run starts another, whose outcome is its own", () => {
  const story = planned([step("a"), step("b")], { on_exhausted: "skip", limits: { max_attempts: 1 } });
  story.ends("a", "accept");
  expect(story.ends("b", "retry")).toContain("run_ended partial");
  expect(story.tells("And then?")).toEqual(["run_continued"]);
  expect(story.tells("Hello?")).toEqual([]);
  expect(story.signals("scan")).toEqual([]);

  const next = new Story({ retrying: story, told: "And then?" });
  expect(next.task(undefined).revising.kept).toMatchObject([
    { output: "output of a" },
    { status: "skipped" },
  ]);
  next.plans(step("c"));
  next.ends("c", "accept");
  expect(next.reviews("accept")).toContain("run_ended succeeded");
  expect(next.view).toMatchObject({ continues: "r", retry_of: null });
  expect(next.view.output).toEqual({ c: "output of c" });
});

test("a goal that is its run's only step is done once more for a follow-up", () => {
  const story = new Story({ planning: "none" });
  story.ends("goal", "accept");
  story.tells("Shorter");
  const next = new Story({ planning: "none", retrying: story, told: "Shorter" });
  expect(next.task("follow-up-1")).toMatchObject({
    messages: [{ text: "Shorter" }],
    dependencies: [{ output: "output of goal" }],
  });
});

test("the message after the hundredth is refused", () => {
  const story = planned([step("a")]);
  for (let count = 0; count < 100; count++) story.tells("Again");
  expect(story.tells("Again")).toEqual(["command_refused"]);
});

test("in a stepped run, a result is judged before the planner reads a message", () => {
  const story = new Story({ steps: [step("a"), step("b", "a")], stepped: true });
  story.calls("execute", "a");
  story.executes("a");
  expect(story.tells("Stop")).toEqual(["message_received", "critique a:r1:a1"]);
  expect(story.judges("a", "accept")).toEqual(["step_accepted a", "plan @plan:r2:a1"]);
});

test("an unchanged step keeps its approval when it becomes the step that gives the result", () => {
  const story = planned([step("a"), step("b", "a")], { output: { type: "object" } });
  story.parks("a");
  story.tells("Skip b");
  expect(story.plans(step("a"))).toEqual(["plan_adopted"]);
});

test("the text of a cancellation does not make a plan of calls need a model", () => {
  const story = new Story({ steps: [{ ...step("a"), call: { tool: "pay" } }] });
  story.commands("cancel", { text: "Later" });
  story.halts();
  expect(new Story({ retrying: story }).ends("a", "accept")).toContain("run_ended succeeded");
});
