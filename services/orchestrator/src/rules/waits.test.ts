import { checkGoal, dueTimeOf, NO_USAGE } from "@tercet/run";
import { expect, test } from "vitest";
import { Story, step, waitStep } from "./rules.fixtures.ts";

const SCAN = { signal: "scan", timeout: "1h" };
const waitingForScan = (more) => new Story({ steps: [waitStep("w", SCAN), step("b", "w")], ...more });

test("a wait has no task, is no request, and ends on the tick of its time", () => {
  const story = new Story({
    steps: [waitStep("w", { for: "2d" }), step("b", "w")],
    limits: { max_working_time: "1s" },
  });
  expect(story.view).toMatchObject({
    status: "sleeping",
    tasks: [],
    requests: [],
    waits: [{ step_id: "w", signal: null, until: "2026-01-03T00:00:00.000Z" }],
    due_at: "2026-01-03T00:00:00.000Z",
  });
  expect(story.passes(2 * 24 * 60 - 1).ticks()).toEqual([]);
  expect(story.passes(1).ticks()).toEqual(["wait_ended w", "step_accepted w", "execute b:r1:a1"]);
  expect(story.task("b").dependencies).toMatchObject([
    { output: { timed_out: true }, waited_for: { for: "2d" } },
  ]);
  expect(story.run.usage).toEqual(NO_USAGE);
  expect(story.ticks()).toEqual([]);
});

test("a signal ends its own wait, once, and its data is the output", () => {
  const story = waitingForScan();
  expect(story.signals("other", 1)).toEqual(["signal_received"]);
  expect(story.signals("scan", { at: "depot" })).toEqual([
    "signal_received",
    "wait_ended w",
    "step_accepted w",
    "execute b:r1:a1",
  ]);
  expect(story.give(story.inputs.at(-1))).toEqual([]);
  expect(story.task("b").dependencies).toMatchObject([{ output: { at: "depot" }, signalled_by: "ops" }]);
  expect(story.view.kept_signals).toMatchObject([{ name: "other" }]);
  expect(dueTimeOf(story.run)).toBeUndefined();
});

test("early signals are kept, and each wait takes one, in the order in which they were sent", () => {
  const story = new Story({
    steps: [step("a"), waitStep("w1", SCAN, "a"), waitStep("w2", SCAN, "w1"), waitStep("w3", SCAN, "w2")],
  });
  story.signals("scan", "second", "2026-01-01T00:00:00.002Z");
  story.signals("scan", "first", "2026-01-01T00:00:00.001Z");
  story.ends("a", "accept");
  expect(story.view.steps.slice(1).map(({ status, output }) => [status, output])).toEqual([
    ["accepted", "first"],
    ["accepted", "second"],
    ["sleeping", null],
  ]);
});

test("what counts is when the bus stored a signal, and not when it is applied", () => {
  const inTime = waitingForScan().passes(90);
  inTime.signals("scan", "x", "2026-01-01T00:59:00.000Z");
  expect(inTime.view.steps[0].output).toBe("x");

  const late = waitingForScan().passes(90);
  expect(late.signals("scan", "x")).toEqual(["signal_received"]);
  late.ticks();
  expect(late.view.steps[0].output).toEqual({ timed_out: true });
});

test("a wait until a pointer's time asks a person if there is no time there", () => {
  const steps = [waitStep("w", { until: { $from: "/input/at" } })];
  expect(new Story({ steps, input: { at: "2026-01-02T09:00:00+01:00" } }).view.due_at).toBe(
    "2026-01-02T08:00:00.000Z",
  );
  expect(new Story({ steps, input: { at: "Tuesday" } }).view.requests).toMatchObject([
    {
      message: expect.stringContaining('finds "Tuesday", which is not a moment'),
      choices: ["replan", "skip", "fail"],
    },
  ]);
});

test("a wait that a revision repeats keeps its time, and cannot end while the planner works", () => {
  const story = new Story();
  story.plans(waitStep("w", SCAN), step("a"));
  story.passes(30).ends("a", "escalate");
  expect(story.signals("other")).toEqual(["signal_received"]);
  expect(dueTimeOf(story.run)).toBeUndefined();
  expect(story.task(undefined).revising.unfinished.map(({ standing }) => standing)).toEqual([
    expect.stringContaining("for the signal scan"),
    undefined,
  ]);
  story.plans(waitStep("w", SCAN), step("c"));
  expect(story.view.waits).toMatchObject([{ until: "2026-01-01T01:00:00.000Z" }]);

  story.ends("c", "escalate");
  expect(story.signals("scan", 7)).toEqual(["signal_received"]);
  story.plans(waitStep("again", SCAN));
  expect(story.view.steps).toMatchObject([{ id: "again", output: 7 }]);
});

test("a deadline and a cancel end a sleeping run, a signal is then refused, and a retry keeps the early ones", () => {
  const late = waitingForScan({ limits: { deadline: "10m" } });
  expect(late.passes(10).ticks()).toEqual(["stop_called failed"]);

  const story = waitingForScan();
  story.signals("other");
  story.commands("cancel");
  story.halts();
  expect(story.view).toMatchObject({ status: "cancelled", waits: [] });
  expect(story.signals("scan")).toEqual(["command_refused"]);
  expect(new Story({ retrying: story }).view).toMatchObject({
    status: "sleeping",
    kept_signals: [{ name: "other" }],
  });
});

test("signals past the limits are refused, but not the one that a step waits for", () => {
  const story = waitingForScan();
  expect(story.signals("scan", "x".repeat(70_000))).toEqual(["command_refused"]);
  for (let count = 0; count < 100; count++) story.signals("other");
  expect(story.signals("other")).toEqual(["command_refused"]);
  expect(story.signals("scan")).toContain("wait_ended w");
});

test.each([
  [{ wait: "2d" }, "must be one of { for: 2d }"],
  [{ wait: {} }, "must be one of { for: 2d }"],
  [{ wait: { for: "2d", signal: "scan" } }, "must be one of { for: 2d }"],
  [{ wait: { for: "2d", timeout: "1d" } }, "must be one of { for: 2d }"],
  [{ wait: { for: 2 } }, "must be a time with a unit"],
  [{ wait: { until: "2030-01-31 17:00" } }, "must be a moment with its zone"],
  [{ wait: { until: { $from: "/input/at" } } }, "not in the goal's input"],
  [{ wait: { signal: "carrier.scan" } }, "letters, digits"],
  [{ wait: { for: "2d" }, call: { tool: "t" } }, "call cannot stand beside wait"],
  [{}, "criteria needs at least one criterion"],
])("a step with %j is refused", (fields, problem) => {
  const checked = checkGoal({ goal: "g", plan: { steps: [{ id: "w", description: "d", ...fields }] } });
  expect(checked.problems.join()).toContain(problem);
});
