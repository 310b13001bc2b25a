import { RetryLaterError } from "@tercet/bus";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { times } from "../../../../test/support/costly.ts";
import { CheckPacer } from "./check-pacer.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["performance"] }));
afterEach(() => void vi.useRealTimers());

const STEPS_PER_MS = 20_000;
const [CHEAP, COSTLY] = [1_000, 6_000_000];
const message = { sequence: 1, deliveries: 1 };
const stops = { probeStopped: async (runId) => runId === "stopped" };

/** One delivery of a task. Gives how far it got, and when it is to come back. */
async function deliver(pacer, run_id, steps, meanwhile = async () => {}) {
  const task = { run_id };
  let fate = "not claimed";
  try {
    await pacer.admit(task, message, stops);
    fate = "handed back";
    await meanwhile();
    pacer.runCheck(task, (maxSteps = Infinity) => {
      const spent = Math.min(steps, maxSteps + 1);
      vi.advanceTimersByTime(spent / STEPS_PER_MS);
      return { steps: spent };
    });
    return { fate: "checked" };
  } catch (error) {
    if (!(error instanceof RetryLaterError)) throw error;
    return { fate, delayMs: error.delayMs };
  }
}

test("after a costly check, cheap ones go on, and costly ones of any run come back when the rest is over", async () => {
  const pacer = new CheckPacer();
  const fates = [];
  for (const [runId, steps] of [
    ["a", COSTLY],
    ["a", COSTLY],
    ["ordinary", CHEAP],
    ["b", COSTLY],
    ["b", COSTLY],
  ])
    fates.push((await deliver(pacer, runId, steps)).fate);
  expect(fates).toEqual(["checked", "not claimed", "checked", "handed back", "not claimed"]);

  vi.advanceTimersByTime((await deliver(pacer, "b", COSTLY)).delayMs);
  expect(await deliver(pacer, "b", COSTLY)).toEqual({ fate: "checked" });
});

test("a task that was given its turn keeps it, however long its commands take", async () => {
  const pacer = new CheckPacer();
  await deliver(pacer, "a", COSTLY);
  vi.advanceTimersByTime(2_000);
  expect(await deliver(pacer, "a", COSTLY, () => deliver(pacer, "b", COSTLY))).toEqual({ fate: "checked" });
});

test("a stopped run's task does not wait for a turn", async () => {
  const pacer = new CheckPacer();
  await deliver(pacer, "stopped", COSTLY);
  await expect(pacer.admit({ run_id: "stopped" }, message, stops)).resolves.toBeUndefined();
});

test("many costly runs together get a fifth of the time, and a lighter one is not kept behind them", async () => {
  const pacer = new CheckPacer();
  const started = performance.now();
  const queue = times(80, (n) => ({ runId: `costly ${n % 10}`, steps: COSTLY, dueAt: started }));
  queue.push({ runId: "lighter", steps: 300_000, dueAt: started + 5_000 });
  const checked = [];
  while (queue.length > 0) {
    const task = queue.sort((first, second) => first.dueAt - second.dueAt).shift();
    vi.advanceTimersByTime(Math.max(task.dueAt - performance.now(), 0));
    const { delayMs } = await deliver(pacer, task.runId, task.steps);
    if (delayMs === undefined) checked.push(task.runId);
    else queue.push({ ...task, dueAt: performance.now() + delayMs });
  }
  expect((79 * COSTLY) / STEPS_PER_MS / (performance.now() - started)).toBeLessThanOrEqual(0.2);
  expect(checked.indexOf("lighter")).toBeLessThan(20);
});
