import { afterEach, expect, test, vi } from "vitest";
import { paced } from "./pacing.ts";

afterEach(() => void vi.useRealTimers());

test("after a costly check its run waits, until it has rested or is cancelled, and other runs do not", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  const checked = [];
  const check = (runId, steps, signal = new AbortController().signal) =>
    paced({ runId, signal }, () => {
      checked.push(runId);
      vi.advanceTimersByTime(10);
      return { steps };
    });

  await check("costly", 1_000_000);
  const cancelling = new AbortController();
  const [next, cancelled] = [check("costly", 1), check("costly", 1, cancelling.signal)];
  await Promise.all([check("ordinary", 1), check("ordinary", 1)]);
  cancelling.abort(new Error("Cancelled"));
  await expect(cancelled).rejects.toThrow("Cancelled");
  expect(checked).toEqual(["costly", "ordinary", "ordinary"]);

  await vi.runAllTimersAsync();
  await next;
  expect(checked).toEqual(["costly", "ordinary", "ordinary", "costly"]);
});
