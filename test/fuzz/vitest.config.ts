import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{apps,packages,services}/*/src/**/*.properties.test.ts"],
    setupFiles: "test/fuzz/setup.ts",
    // The number of cases is the bound.
    testTimeout: 0,
    isolate: false,
  },
});
