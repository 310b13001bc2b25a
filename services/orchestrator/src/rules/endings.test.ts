import { NO_USAGE } from "@tercet/run";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Story, step } from "./rules.fixtures.ts";

const using = (usage) => ({ usage: { ...NO_USAGE, ...usage } });
const write = (outcome) => ({
  tool: "pay",
  arguments: { id: 1 },
  attempt_id: "b:r1:a1",
  call_id: "c",
  idempotency_key: "k",
  outcome,
});

describe("budgets", () => {
  test.each([
    ["max_cost_usd", 1, { cost_usd: 1 }],
    ["max_tokens", 10, { input_tokens: 6, output_tokens: 4 }],
    ["max_working_time", "1s", { working_time_ms: 1_000 }],
  ])("a run that reaches %s ends with that reason, and keeps its accepted work", (name, limit, usage) => {
    const story = new Story({ steps: [step("a"), step("b", "a")], limits: { [name]: limit } });
    story.ends("a", "accept");
    expect(story.report("b", { type: "paused" }, using(usage)).slice(1)).toEqual([
      "failure_called",
      "run_ended failed",
    ]);
    expect(story.view).toMatchObject({ reason: expect.stringContaining(name), output: { a: "output of a" } });
  });

  test("a task that has spent its allowance is resumed with its ruling, once there is budget that no other holds", () => {
    const story = new Story({ steps: [step("a"), step("b")], limits: { max_cost_usd: 10 } });
    story.parks("a");
    story.answers("approve");
    expect(story.report("a", { type: "paused" }, using({ cost_usd: 6 }))).toEqual(["deferred a:r1:a1"]);
    expect(story.executes("b")).toEqual(["critique b:r1:a1", "execute a:r1:a1"]);
    expect(story.task("a")).toMatchObject({
      ruling: { choice: "approve" },
      bounds: { allowance: { cost_usd: 2 } },
    });
  });

  test("are overshot by at most one call for each running task", () => {
    const costs = fc.infiniteStream(fc.noBias(fc.integer({ min: 1, max: 50 })));
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 600 }),
        fc.integer({ min: 1, max: 4 }),
        costs,
        (max_tokens, max_parallel_steps, dice) => {
          const story = new Story({
            steps: [..."abcde"].map((id) => step(id)),
            limits: { max_tokens, max_parallel_steps },
          });
          while (!story.run.ending) {
            const { step_id, allowance } =
              story.run.awaited_tasks[dice.next().value % story.run.awaited_tasks.length];
            let input_tokens = 0;
            while (input_tokens < allowance.tokens) input_tokens += dice.next().value;
            story.report(step_id, { type: "paused" }, using({ input_tokens }));
          }
          expect(story.view.usage.input_tokens).toBeGreaterThanOrEqual(max_tokens);
          expect(story.view.usage.input_tokens).toBeLessThanOrEqual(max_tokens + 50 * max_parallel_steps);
        },
      ),
    );
  });

  test("do not keep a call that was made from being checked", () => {
    const story = new Story({
      steps: [{ ...step("a"), call: { tool: "pay" } }],
      limits: { max_working_time: "1s" },
    });
    story.executes("a", using({ working_time_ms: 5_000 }));
    expect(story.judges("a", "accept").at(-1)).toBe("run_ended succeeded");
  });

  test("are counted by role and by step, and waiting uses none", () => {
    const story = new Story({ steps: [step("a")], limits: { max_working_time: "1m" } });
    story.parks("a");
    story.passes(600).answers("approve");
    story.executes("a", using({ cost_usd: 2 }));
    story.judges("a", "accept");
    const spent = { executor: { cost_usd: 2 }, critic: { cost_usd: 0 } };
    expect(story.view).toMatchObject({
      status: "succeeded",
      usage_by_role: spent,
      steps: [{ usage_by_role: spent }],
    });
  });
});

describe("a stop", () => {
  const busy = (blueprint) => {
    const story = new Story({ steps: [step("a"), step("b"), step("c")], ...blueprint });
    story.ends("a", "accept");
    story.parks("c");
    return story;
  };

  test("withdraws requests, ignores late reports, and names the write that was in flight", () => {
    const story = busy();
    expect(story.commands("cancel", { text: "Wrong customer" })).toEqual([
      "cancel_called",
      "stop_called cancelled",
      "request_withdrawn q1",
    ]);
    expect(story.executes("b")).toEqual([]);
    expect(story.halts([write("unknown")])).toEqual(["task_stopped", "run_ended cancelled"]);
    expect(story.view).toMatchObject({
      reason: 'Cancelled by ops: Wrong customer\nIt is not known whether this write happened: pay {"id":1}',
      output: { a: "output of a" },
      steps: [{ status: "accepted" }, { status: "cancelled" }, { status: "cancelled" }],
    });
    expect([story.answers("approve", { request_id: "q1" }), story.commands("cancel"), story.halts()]).toEqual(
      [["command_refused"], ["command_refused"], []],
    );
  });

  test("comes at the deadline, though the run waits", () => {
    const story = busy({ limits: { deadline: "1h" } });
    expect(story.passes(60).ticks()[0]).toBe("stop_called failed");
    story.halts([write("succeeded")]);
    expect(story.view.reason).toMatch(/reached its deadline.*not accepted made 1 write:\n- pay/s);
  });

  test("is how a failing run learns what a dead task wrote", () => {
    const story = new Story({ steps: [step("b")] });
    story.report("b", { type: "fault", reason: "Dead." }, { writes: undefined });
    expect(story.answers("fail")).toEqual(["failure_called", "stop_called failed"]);
    story.halts([write("unknown")]);
    expect(story.view.reason).toContain("not known whether");
  });
});

describe("a retry", () => {
  const cancelled = (story) => {
    story.commands("cancel");
    story.halts([write("unknown")]);
    return story;
  };

  test("keeps accepted steps and items, and knows the writes of every run before it", () => {
    const first = new Story({ input: [1, 2], steps: [step("a"), { ...step("b", "a"), for_each: "/input" }] });
    for (const id of ["a", "b-1"]) first.ends(id, "accept");
    const second = new Story({ retrying: cancelled(first) });
    expect(second.opening.slice(1)).toEqual(["work_inherited", "execute b-2:r1:a1"]);
    const third = new Story({ retrying: cancelled(second) });
    expect(third.task("b-2").earlier_writes).toMatchObject(
      Array(2).fill({ run_id: "r", outcome: "unknown" }),
    );
    third.ends("b-2", "accept");
    expect(third.view.output).toEqual({ b: ["output of b-1", "output of b-2"] });
  });

  test("goes to the planner if a step had escalated", () => {
    const first = new Story({ steps: [step("a")] });
    first.ends("a", "escalate");
    const second = new Story({ retrying: cancelled(first) });
    expect(second.task().revising).toMatchObject({
      reasons: ["Step a: why escalate"],
      unfinished: [{ rejections: ["why escalate"] }],
    });
    second.plans(step("a"));
    expect(second.answers("accept")).toEqual(["replan_dropped", "step_accepted a", "run_ended succeeded"]);
  });

  test("remembers a denial", () => {
    const first = new Story({ steps: [step("a")] });
    first.parks("a");
    first.answers("deny", { text: "Never" });
    const second = new Story({ retrying: cancelled(first) });
    expect(second.task("a").feedback).toMatchObject([{ text: expect.stringContaining("Never") }]);
    second.parks("a");
    expect(second.view.requests).toMatchObject([
      { cause: "denied", message: expect.stringContaining("Never") },
    ]);
  });

  test("forgets a doubt that it has settled", () => {
    const second = new Story({ retrying: cancelled(new Story({ steps: [step("b"), step("c", "b")] })) });
    second.executes("b", { writes: [write("succeeded")] });
    second.judges("b", "accept");
    expect(second.task("c").earlier_writes).toEqual([]);
  });

  test("is allowed once, and only after a failure or a cancel", () => {
    const story = new Story({ steps: [step("a")] });
    const retry = () => story.commands("retry", {}, { run_id: "next" });
    expect(retry()).toEqual(["command_refused"]);
    cancelled(story);
    expect([retry(), retry()]).toEqual([["run_retried"], ["command_refused"]]);
  });
});
