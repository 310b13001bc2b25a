import { parseArgs } from "node:util";
import { runVitest } from "./vitest.mjs";

const { values } = parseArgs({
  options: {
    runs: { type: "string", default: "1000" },
    faults: { type: "string", default: "200" },
    seed: { type: "string", default: "1" },
    cluster: { type: "boolean", default: false },
    recovery: { type: "boolean", default: false },
  },
});

process.env.TEST_CHAOS = JSON.stringify(values);
await runVitest(["--config", "test/chaos/vitest.config.ts", values.recovery ? "recovery" : "payments"]);
