import { Session } from "node:inspector/promises";
import { afterEach, expect, test, vi } from "vitest";
import { releaseIdleMemoryJob } from "./idle-memory.ts";

afterEach(() => vi.restoreAllMocks());

test("collects once after a burst, and not during it or with much in use", async () => {
  const state = { totalMb: 30, usedMb: 20, utilization: 0 };
  vi.spyOn(process, "memoryUsage").mockImplementation(() => ({
    heapTotal: state.totalMb * 2 ** 20,
    heapUsed: state.usedMb * 2 ** 20,
  }));
  vi.spyOn(performance, "eventLoopUtilization").mockImplementation(() => state);
  const collections = vi.spyOn(Session.prototype, "post");
  const job = releaseIdleMemoryJob();
  async function countAfterChecks(count, change) {
    Object.assign(state, change);
    for (let check = 0; check < count; check++) await job.run();
    return collections.mock.calls.length;
  }

  expect(await countAfterChecks(5, {})).toBe(0);
  expect(await countAfterChecks(5, { totalMb: 150, utilization: 0.8 })).toBe(0);
  expect(await countAfterChecks(3, { utilization: 0 })).toBe(0);
  expect(await countAfterChecks(5, {})).toBe(1);
  expect(await countAfterChecks(5, { totalMb: 500, usedMb: 300 })).toBe(1);
});
