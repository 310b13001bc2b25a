import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{apps,packages,services}/*/src/**/*.test.ts", "test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    setupFiles: "test/support/setup.ts",
    // Limits for a hang, not targets: no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
    // Most of these tests wait for other processes much of the time.
    maxWorkers: 3,
    // Loading every module again for each file would take a sixth of the time.
    isolate: false,
    unstubEnvs: true,
    // For the simulation. The slow tests play twenty times as many.
    provide: { schedules: 100 },
  },
});
