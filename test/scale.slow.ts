import { sectionOf } from "@tercet/scripted-model";
import { expect, test } from "vitest";
import { afterCalling, descriptionIn, draftStep, planOf } from "./support/script.ts";
import { SERVICES, useStack } from "./support/stack.ts";

const stack = useStack({ services: [...SERVICES, ...SERVICES] });

const RUNS = 200;
const STEPS = { left: [], right: [], join: ["left", "right"] };

test("with two copies of every service, 200 runs all finish, each step once", async () => {
  stack.script({
    planner: (request) =>
      planOf(
        ...Object.entries(STEPS).map(([id, depends_on]) =>
          draftStep(id, { depends_on, description: `${sectionOf(request, "goal")} ${id}` }),
        ),
      ),
    executor: (request) => afterCalling(request, ["ledger__pay", { key: descriptionIn(request) }]),
  });
  const ids = Array.from({ length: RUNS }, (_, n) => `run${n}`);
  // Twice each, so that the two orchestrators also race to start every run.
  const publish = (id) =>
    stack.plain.jetstream().publish("tercet.goals", JSON.stringify({ run_id: id, goal: id }));
  await Promise.all(ids.flatMap((id) => [publish(id), publish(id)]));
  const runs = [];
  for (const id of ids) runs.push(await stack.client.wait(id));

  expect(
    runs.filter(
      ({ status, steps }) => status !== "succeeded" || steps.some(({ attempts }) => attempts !== 1),
    ),
  ).toEqual([]);
  const expected = ids.flatMap((id) => Object.keys(STEPS).map((step) => `${id} ${step}`));
  expect(
    stack
      .ledger()
      .map(({ key }) => key)
      .sort(),
  ).toEqual(expected.sort());
  const calls = ["planner", "executor", "critic", "final_review"].map(
    (asker) => stack.requestsTo(asker).length / RUNS,
  );
  expect(calls).toEqual([1, 6, 3, 1]);
  expect(new Set(stack.logs().flatMap(({ run_id, worker }) => (run_id ? [worker] : []))).size).toBe(8);
  expect(await stack.client.list()).toHaveLength(RUNS);
});
