import { afterEach, beforeEach, vi } from "vitest";

/** A simulated world moves the clock itself. */
export function useFakeTime() {
  vi.setConfig({ testTimeout: 600_000 });
  beforeEach(
    () =>
      void vi.useFakeTimers({
        toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date", "performance"],
      }),
  );
  afterEach(() => void vi.useRealTimers());
}
