import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/chaos/*.chaos.ts"],
    testTimeout: 3_600_000,
    disableConsoleIntercept: true,
  },
});
