import { Session } from "node:inspector/promises";
import type { PeriodicJob } from "./service.ts";

const CHECK_EVERY_MS = 10_000;
const IDLE_BELOW_UTILIZATION = 0.05;
/** The collection drops compiled code too, so a mere pause in a burst must not start it. */
const IDLE_CHECKS_IN_A_ROW = 4;
const GROWTH_WORTH_RELEASING = 32 * 2 ** 20;
/** Collecting a heap with more than this in it would pause the service for long enough to notice. */
const MOST_BYTES_IN_USE = 128 * 2 ** 20;

/**
 * Gives back the memory of a burst of work once the burst is over. V8 does that only after a full collection, and a service
 * that has gone quiet may never make enough garbage to start one.
 */
export function releaseIdleMemoryJob(): PeriodicJob {
  let lastCheck = performance.eventLoopUtilization();
  let idleChecks = 0;
  let restingBytes = process.memoryUsage().heapTotal;
  return {
    everyMs: CHECK_EVERY_MS,
    async run() {
      const { utilization } = performance.eventLoopUtilization(lastCheck);
      lastCheck = performance.eventLoopUtilization();
      idleChecks = utilization < IDLE_BELOW_UTILIZATION ? idleChecks + 1 : 0;
      const { heapTotal, heapUsed } = process.memoryUsage();
      const hasGrown = heapTotal > restingBytes + GROWTH_WORTH_RELEASING;
      if (!hasGrown || idleChecks < IDLE_CHECKS_IN_A_ROW || heapUsed > MOST_BYTES_IN_USE) return;
      const session = new Session();
      session.connect();
      await session.post("HeapProfiler.collectGarbage").finally(() => session.disconnect());
      restingBytes = process.memoryUsage().heapTotal;
    },
  };
}
