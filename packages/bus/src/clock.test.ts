import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { BusClock } from "./clock.ts";

const HOUR_MS = 3_600_000;
const START_MS = Date.parse("2027-01-01T00:00:00Z");

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date", "performance"], now: START_MS }));
afterEach(() => void vi.useRealTimers());

/** A broker whose clock is right, and whose answer takes a while to come back. */
function brokerWith({ delayMs = 0 } = {}) {
  const broker = { asked: 0, sleptMs: 0, isDown: false, delayMs };
  const startedAt = performance.now();
  broker.now = () => START_MS + performance.now() - startedAt + broker.sleptMs;
  broker.clock = new BusClock(async () => {
    broker.asked++;
    if (broker.isDown) throw new Error("down");
    const reading = broker.now();
    vi.advanceTimersByTime(broker.delayMs);
    return reading;
  });
  return broker;
}

test.for([HOUR_MS, -HOUR_MS, 0])(
  "on a machine that is %i ms ahead it gives the broker's time",
  async (aheadMs) => {
    const broker = brokerWith();
    vi.setSystemTime(START_MS + aheadMs);
    await broker.clock.sync();
    vi.advanceTimersByTime(5_000);
    await broker.clock.sync();
    expect([broker.clock.now(), broker.clock.skewMs, broker.asked]).toEqual([broker.now(), aheadMs, 1]);
  },
);

test("a machine's clock that is set changes nothing, even before the next sync", async () => {
  const broker = brokerWith();
  await broker.clock.sync();
  vi.setSystemTime(START_MS + HOUR_MS);
  expect(broker.clock.now()).toBe(broker.now());
});

test("after the machine has slept, the time is not trusted until the broker has been asked", async () => {
  const broker = brokerWith();
  await broker.clock.sync();
  Object.assign(broker, { sleptMs: HOUR_MS, isDown: true });
  vi.setSystemTime(START_MS + HOUR_MS);
  await expect(broker.clock.sync()).rejects.toThrow("down");
  broker.isDown = false;
  await broker.clock.sync();
  expect(broker.clock.now()).toBe(broker.now());
});

test("an old reading serves while the broker is down", async () => {
  const broker = brokerWith();
  await broker.clock.sync();
  broker.isDown = true;
  vi.advanceTimersByTime(HOUR_MS);
  await broker.clock.sync();
  expect([broker.clock.now(), broker.asked]).toEqual([broker.now(), 2]);
});

test("a slow answer never puts the time ahead, and is soon followed by another", async () => {
  const broker = brokerWith({ delayMs: 4_000 });
  vi.setSystemTime(START_MS + HOUR_MS);
  await broker.clock.sync();
  expect(broker.clock.now()).toBeLessThanOrEqual(broker.now());
  broker.delayMs = 0;
  await broker.clock.sync();
  await vi.waitFor(() => expect(broker.clock.now()).toBe(broker.now()));
});
