import { expect, onTestFinished, test } from "vitest";
import { killedByStoring } from "./support/killed-by-text.mjs";
import { callStep, goalOf } from "./support/script.ts";
import { startStack } from "./support/stack.ts";

const FATAL = "this is fatal";
/** More than any of these messages should take. */
const MAX_DEATHS = 8;
const looking = (key) => goalOf(callStep("a", "ledger__look", { key }));

/** Its orchestrator dies of storing a text, and is started again as a supervisor would. */
async function supervisedStack(fatal = FATAL) {
  const stack = await startStack({ services: ["executor", "critic"], env: { TERCET_LEASE_MS: "1000" } });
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

  expect(await stack.letters()).toMatchObject([{ subject: "tercet.goals", run_id: ids[2] }]);
  const runs = await Promise.all(ids.map((id) => stack.client.wait(id)));
  expect(runs.map(({ status }) => status)).toEqual([
    "succeeded",
    "succeeded",
    "failed",
    "succeeded",
    "succeeded",
  ]);
  expect(runs[2].reason).toContain("4 orchestrators died or hung");
  expect(stack.deaths).toBe(4);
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
  expect(stack.deaths).toBeLessThan(MAX_DEATHS);
});
