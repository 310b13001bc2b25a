import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "./support/files.ts";
import { afterCalling, calling, callStep, descriptionIn, done, goalOf, modelStep } from "./support/script.ts";
import { statuses, useStack } from "./support/stack.ts";

const stack = useStack({
  config: {
    prices: { "claude-sonnet-5-6": { input: 1000, output: 1000, cache_read: 1000, cache_write: 1000 } },
  },
});

const turnsOf = async (run) =>
  (await stack.client.stages(run.run_id)).flatMap(({ journal }) =>
    journal.filter(({ type }) => type === "turn"),
  );
const tokensIn = ({ usage }) => usage.input_tokens + usage.output_tokens;

/** A model that answers nothing, and counts the clients that hang up on it. */
function hanging() {
  const model = async (_request, signal) => {
    await once(signal, "abort");
    model.hungUp++;
    return done("Too late");
  };
  return Object.assign(model, { hungUp: 0 });
}

describe("limits", () => {
  test.each([
    ["max_tokens", 15_000, tokensIn],
    ["max_cost_usd", 15, ({ usage }) => usage.cost_usd],
  ])("%s holds across two executors, within one call for each task", async (name, limit, spent) => {
    const second = await stack.serve("executor", { TERCET_CONCURRENCY: "1" });
    stack.script({
      executor: (request) =>
        descriptionIn(request) === "Do first"
          ? undefined
          : calling("ledger__look", { key: `more ${request.messages.length}` }),
    });
    const endless = ["a", "b", "c"].map((id) => modelStep(id, { depends_on: ["first"] }));
    const run = await stack.run({ ...goalOf(modelStep("first"), ...endless), limits: { [name]: limit } });
    expect(run).toMatchObject({
      status: "failed",
      reason: expect.stringContaining(name),
      output: { first: "Did: Do first" },
    });

    const turns = await turnsOf(run);
    expect(turns).toHaveLength(stack.model.requests.length);
    expect(run.usage.cost_usd).toBeCloseTo(tokensIn(run) / 1000);
    expect(spent(run)).toBeGreaterThanOrEqual(limit);
    expect(spent(run)).toBeLessThanOrEqual(limit + 3 * Math.max(...turns.map(spent)));
    await second.stop();
  });

  test("a critic whose allowance runs out carries its conversation on", async () => {
    let asked = 0;
    const held = hanging();
    stack.script({
      executor: (request, signal) => (descriptionIn(request) === "Do a" ? undefined : held(request, signal)),
      critic: () => (++asked === 1 ? { text: "Not JSON" } : undefined),
    });
    const waiting = Array.from({ length: 7 }, (_, n) => modelStep(`w${n}`, { depends_on: ["a"] }));
    const runId = await stack.client.submit({
      ...goalOf(modelStep("a"), ...waiting),
      limits: { max_tokens: 9_000 },
    });
    await expect
      .poll(async () => statuses(await stack.client.show(runId).catch(() => ({ steps: [] }))).a)
      .toBe("accepted");
    const run = await stack.client.cancel(runId);
    expect(stack.requestsTo("critic").map(({ messages }) => messages.length)).toEqual([1, 3]);
    expect(
      (await stack.events(run)).some(({ task }) => task?.kind === "critique" && task.resumption === 1),
    ).toBe(true);
  });

  test("max_attempt_time cuts off a model call and a read, and the attempt is judged", async () => {
    stack.script({ executor: hanging() });
    const stuck = callStep(
      "b",
      "ledger__look",
      { key: "slow", hold_until: join(folderWith(), "never") },
      { depends_on: [] },
    );
    const run = await stack.run({
      ...goalOf(modelStep("a"), stuck),
      limits: { max_attempt_time: "300ms", max_attempts: 1 },
    });
    expect(run.steps.map(({ history: [{ result }] }) => result.error)).toEqual([
      expect.stringContaining("limit of 300ms (max_attempt_time)"),
      expect.stringContaining("cut off by a time limit"),
    ]);
    expect(run.steps[1].history[0].verdict.verdict).toBe("retry");
  });

  test.each([
    [{ max_working_time: "300ms" }, "max_working_time is 300ms"],
    [{ deadline: "500ms" }, "reached its deadline"],
  ])("%j ends a run whose model hangs", async (limits, reason) => {
    const executor = hanging();
    stack.script({ executor });
    expect(await stack.run({ ...goalOf(modelStep("a")), limits })).toMatchObject({
      status: "failed",
      reason: expect.stringContaining(reason),
    });
    await expect.poll(() => executor.hungUp).toBe(stack.requestsTo("executor").length);
  });

  test("show gives the cost by role and by step", async () => {
    const run = await stack.run(goalOf(modelStep("a")));
    const { stdout } = await stack.cli(["show", run.run_id]);
    expect(stdout).toMatch(/executor +1 +[\d,]+ +\$\d.*critic +1 .*step a +2 +[\d,]+ +\$\d/s);
  });
});

describe("cancel", () => {
  test("stops a model's stream and a tool's call, and names the write in flight, which a retry asks about", async () => {
    const folder = folderWith();
    const held = { key: "in-flight", hold_until: join(folder, "go"), note_abort: join(folder, "aborted") };
    const executor = hanging();
    stack.script({ executor });
    const after = { depends_on: ["first"] };
    const runId = await stack.client.submit(
      goalOf(
        callStep("first", "ledger__pay", { key: "once" }),
        callStep("write", "ledger__pay", held, after),
        modelStep("think", after),
      ),
    );
    await expect
      .poll(() => [stack.ledger("in-flight").length, stack.requestsTo("executor").length])
      .toEqual([1, 1]);

    const { code, stderr } = await stack.cli(["cancel", runId, "--text", "Wrong day"]);
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(/Wrong day\nIt is not known whether this write happened: ledger__pay.*in-flight/),
    ]);
    await expect.poll(() => [executor.hungUp, existsSync(held.note_abort)]).toEqual([1, true]);
    const ended = await stack.client.show(runId);
    await expect
      .poll(
        () =>
          stack.logs().filter(({ run_id, outcome }) => run_id === runId && /parked|fault/.test(outcome))
            .length,
      )
      .toBe(2);
    await expect
      .poll(async () => {
        const { queued, in_hand } = (await stack.client.status()).roles.orchestrator;
        return queued + in_hand;
      })
      .toBe(0);
    expect(await stack.client.show(runId)).toEqual(ended);

    stack.script();
    writeFileSync(held.hold_until, "");
    const retried = await stack.cli(["retry", runId, "--json"]);
    const next = JSON.parse(retried.stdout);
    expect([retried.code, next]).toMatchObject([
      3,
      { retry_of: runId, requests: [{ kind: "unknown_outcome" }] },
    ]);
    expect((await stack.answer(next, "repeat")).status).toBe("succeeded");
    expect(stack.ledger("once")).toHaveLength(1);
    const [first, repeat] = stack.ledger("in-flight");
    expect(repeat.idempotency_key).toBe(first.idempotency_key);
    await expect(stack.client.retry(runId)).rejects.toThrow(`already retried, as ${next.run_id}`);
  });

  test("a retry answers a finished write from the old run's record", async () => {
    const hang = hanging();
    const paying = (request) => afterCalling(request, ["ledger__pay", { key: "recalled" }]);
    stack.script({
      executor: (request, signal) => (request.messages.length > 1 ? hang(request, signal) : paying(request)),
    });
    const runId = await stack.client.submit(goalOf(modelStep("a")));
    await expect.poll(() => stack.requestsTo("executor").length).toBe(2);
    const lastEntry = async () => (await stack.client.stages(runId))[0].journal.at(-1);
    await expect.poll(lastEntry).toMatchObject({ type: "call_in_progress" });
    expect(await stack.client.cancel(runId)).toMatchObject({
      reason: expect.stringContaining("made 1 write"),
      usage: { model_calls: 3 },
    });

    stack.script({ executor: paying });
    expect((await stack.client.wait(await stack.client.retry(runId))).output.a).toMatch(
      /from the record.*pay recalled done/s,
    );
    expect(stack.ledger("recalled")).toHaveLength(1);
  });

  test("leaves a queued task, and a queued goal, with nothing to do", async () => {
    const stopAll = (name) =>
      Promise.all(stack.processes.filter(({ service }) => service === name).map((running) => running.stop()));
    const paying = goalOf(callStep("a", "ledger__pay", { key: "queued" }));
    await stopAll("executor");
    const withTask = await stack.client.submit(paying);
    await expect
      .poll(() =>
        stack.client.show(withTask).then(
          ({ tasks }) => tasks.length,
          () => 0,
        ),
      )
      .toBe(1);
    await stopAll("orchestrator");
    const withGoal = await stack.client.submit(paying);
    const cancelling = Promise.all([withTask, withGoal].map((runId) => stack.client.cancel(runId)));
    await expect.poll(async () => (await stack.client.status()).roles.orchestrator.queued).toBe(3);

    await stack.serve("orchestrator");
    expect(await cancelling).toMatchObject([{ status: "cancelled" }, { status: "cancelled" }]);
    await (await stack.serve("executor")).printed(withTask);
    expect(stack.ledger("queued")).toEqual([]);
    await expect(stack.client.cancel(withTask)).rejects.toThrow("already ended");
  });
});
