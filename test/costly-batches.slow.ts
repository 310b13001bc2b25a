import { expect, test } from "vitest";
import { doublingWithDepth, nestedLists, times } from "./support/costly.ts";
import { done, goalOf, modelStep } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const stack = useStack({ services: ["orchestrator", "executor"] });

const [RUNS, ITEMS, CRITIC_SLOTS] = [3, 8, 4];
const criteria = [{ name: "c", type: "json_schema", expected: doublingWithDepth() }];
const costlyBatch = {
  ...goalOf(modelStep("each", { for_each: "/input", criteria })),
  input: times(ITEMS, String),
  limits: { max_attempts: 1 },
};

test("costly checks that outnumber the critic's slots let an ordinary run pass them, and can be cancelled", async () => {
  stack.script({ executor: () => done(JSON.stringify(nestedLists(40))) });
  const runIds = await Promise.all(times(RUNS, () => stack.client.submit(costlyBatch)));
  const events = async () => (await Promise.all(runIds.map((run_id) => stack.events({ run_id })))).flat();
  const verdicts = async () => (await events()).filter(({ verdict }) => verdict);
  const criticTasks = async () =>
    (await Promise.all(runIds.map((runId) => stack.client.show(runId))))
      .flatMap(({ tasks }) => tasks)
      .filter(({ role }) => role === "critic");
  await expect.poll(() => criticTasks().catch(() => [])).toHaveLength(RUNS * ITEMS);

  // Its task is queued behind all of theirs.
  const ordinary = await stack.client.submit(goalOf(modelStep("a")));
  await stack.serve("critic", { TERCET_CONCURRENCY: String(CRITIC_SLOTS) });
  expect((await stack.client.wait(ordinary)).status).toBe("succeeded");
  const judgedFirst = (await verdicts()).length;
  expect(judgedFirst).toBeLessThan((RUNS * ITEMS) / 2);

  await expect.poll(async () => (await verdicts()).length).toBeGreaterThan(judgedFirst);
  for (const { verdict } of await verdicts()) expect(verdict.reason).toContain("could not be checked");
  await Promise.all(runIds.map((runId) => stack.client.cancel(runId)));
  for (const runId of runIds) expect((await stack.client.wait(runId)).status).toBe("cancelled");
});
