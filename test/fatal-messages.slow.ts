import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "./support/files.ts";
import { killedByStoring } from "./support/killed-by-text.mjs";
import { callStep, goalOf } from "./support/script.ts";
import { startStack } from "./support/stack.ts";

const FATAL = "this is fatal";
/** More than any of these messages should take. */
const MAX_DEATHS = 20;
const looking = (key) => goalOf(callStep("a", "ledger__look", { key }));

/** Its orchestrator dies of storing a text, and is started again as a supervisor would. */
async function supervisedStack(fatal = FATAL, config = {}) {
  const stack = await startStack({
    config,
    services: ["executor", "critic"],
    env: { TERCET_LEASE_MS: "1000" },
  });
  stack.deaths = 0;
  let isOver = false;
  async function supervise() {
    while (!isOver && stack.deaths < MAX_DEATHS) {
      await stack.launch("orchestrator", killedByStoring(fatal)).done;
      stack.deaths++;
    }
  }
  void supervise();
  onTestFinished(() => {
    isOver = true;
    return stack.stop();
  });
  stack.letters = async () => {
    await expect.poll(async () => (await stack.client.deadLetters()).length).toBeGreaterThan(0);
    await expect
      .poll(async () => (await stack.client.status()).roles.orchestrator)
      .toMatchObject({ queued: 0, in_hand: 0 });
    return stack.client.deadLetters();
  };
  return stack;
}

test("a goal that kills orchestrators is set aside with a failed run, and the goals beside it are not", async () => {
  const stack = await supervisedStack();
  const goals = [looking("a"), looking("b"), { ...looking("c"), input: FATAL }, looking("d"), looking("e")];
  const ids = await Promise.all(goals.map((goal) => stack.client.submit(goal)));

  expect(await stack.letters()).toMatchObject([
    { subject: "tercet.goals.tester", body: expect.stringContaining(ids[2]) },
  ]);
  const runs = await Promise.all(ids.map((id) => stack.client.wait(id)));
  expect(runs.map(({ status }) => status)).toEqual([
    "succeeded",
    "succeeded",
    "failed",
    "succeeded",
    "succeeded",
  ]);
  expect(runs[2].reason).toContain("Orchestrators kept dying");
  expect(stack.deaths).toBe(5);
});

test("a report that kills orchestrators is set aside, and its run waits for a person", async () => {
  const stack = await supervisedStack("execution_time_ms");
  const runId = await stack.client.submit(looking("a"));
  expect(await stack.letters()).toMatchObject([{ subject: "tercet.reports.executor", run_id: runId }]);
  expect((await stack.client.wait(runId)).requests).toMatchObject([{ kind: "review" }]);
});

test("a message is set aside even if telling its run kills orchestrators too", async () => {
  const stack = await supervisedStack('"task_reported"');
  await stack.client.submit(looking("a"));
  expect(await stack.letters()).toMatchObject([{ subject: "tercet.reports.executor" }]);
  // The handover, five deliveries, and two tries to tell the run.
  expect(stack.deaths).toBe(8);
});

test("a goal that cannot even be quoted leaves a failed run, under an id of its own", async () => {
  const stack = await supervisedStack();
  await stack.client.submit({ ...looking("a"), goal: FATAL });
  await stack.letters();
  expect(await stack.client.list()).toMatchObject([
    { status: "failed", run_id: expect.stringMatching(/^auto-/) },
  ]);
});

test("a run's tick that kills orchestrators is not sent again, and the run fails", async () => {
  const stack = await supervisedStack("request_expired");
  const gated = goalOf(callStep("a", "ledger__erase", { key: "k" }));
  const runId = await stack.client.submit({ ...gated, limits: { max_wait: "1s" } });
  expect((await stack.letters())[0].subject).toBe("tercet.commands.tick.orchestrator");
  const { streams } = await stack.plain.jetstreamManager();
  expect((await streams.info("tercet_due")).state.messages).toBe(0);
  expect(await stack.client.show(runId)).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("could not be applied"),
  });
  expect((await stack.run(looking("b"))).status).toBe("succeeded");
});

test("a schedule's tick that kills orchestrators is missed, and is not sent again", async () => {
  const soon = new Date(Date.now() + 10_000);
  const cron = `${soon.getUTCSeconds()} ${soon.getUTCMinutes()} * * * *`;
  const stack = await supervisedStack('"outcome":"starting"', {
    schedules: { once: { cron, ...looking("a") } },
  });
  expect((await stack.letters())[0].subject).toBe("tercet.commands.fire.orchestrator");
  const [{ firings }] = await stack.client.schedules();
  expect(firings).toMatchObject([{ outcome: "missed", reason: expect.stringContaining("dead letter") }]);
  expect((await stack.run(looking("b"))).status).toBe("succeeded");
});

test("deaths that are not in a row do not count against a message", async () => {
  let calls = 0;
  const receiver = createServer((_request, response) => {
    if (++calls > 6) return response.end();
    if (calls !== 1 && calls !== 4) return stack.latest("orchestrator").child.kill("SIGKILL");
    response.writeHead(503).end();
  });
  onTestFinished(() => void receiver.close().closeAllConnections());
  const url = `http://127.0.0.1:${await listen(receiver)}`;
  const stack = await supervisedStack(FATAL, { webhooks: { ops: { url, secret: "s".repeat(32) } } });
  await stack.run(looking("a"));
  const isSettled = async () => calls > 0 && (await stack.client.status()).unsent_notices === 0;
  await expect.poll(isSettled, { timeout: 110_000 }).toBe(true);
  expect([calls, await stack.client.deadLetters()]).toEqual([7, []]);
});
