import { defineConfig } from "vitest/config";
import base from "../vitest.config.ts";

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/**/*.slow.ts", "test/simulation/*.test.ts"],
    provide: { schedules: 2_000 },
  },
});
