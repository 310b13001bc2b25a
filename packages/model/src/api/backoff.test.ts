import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Backoff } from "./backoff.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** How long each of several calls is held back, by the fake clock. */
async function waits(backoff, count) {
  const began = Date.now();
  const waiting = Array.from({ length: count }, () =>
    backoff.wait(new AbortController().signal).then(() => Date.now() - began),
  );
  await vi.runAllTimersAsync();
  return Promise.all(waiting);
}

test("one refusal holds back every task for its retry-after, and lets them go apart", async () => {
  const backoff = new Backoff();
  backoff.recordFailure(0, { reason: "429", retryAfterMs: 8_000 });
  const waited = await waits(backoff, 10);
  expect(Math.min(...waited)).toBeGreaterThanOrEqual(8_000);
  expect(new Set(waited).size).toBeGreaterThan(5);
  expect(await waits(backoff, 1)).toEqual([0]);
});

test("the delay grows with each round of failures, not with each task, up to a ceiling", async () => {
  const backoff = new Backoff();
  for (let task = 0; task < 16; task++) backoff.recordFailure(0, { reason: "529" });
  expect((await waits(backoff, 1))[0]).toBeLessThan(700);
  backoff.recordFailure(50, { reason: "529" });
  expect((await waits(backoff, 1))[0]).toSatisfy((ms) => ms >= 15_000 && ms <= 37_500);
});

test("a worker that is stopping waits no longer", async () => {
  const backoff = new Backoff();
  const stopping = new AbortController();
  backoff.recordFailure(0, { reason: "529", retryAfterMs: 60_000 });
  const waiting = backoff.wait(stopping.signal);
  stopping.abort();
  await expect(waiting).rejects.toThrow("aborted");
});
