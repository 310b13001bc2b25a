import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { runVitest } from "./vitest.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: "string", default: "20000" },
    seed: { type: "string", default: String(randomInt(2 ** 31)) },
  },
});

if (!/^[1-9]\d*$/.test(values.cases) || !/^\d+$/.test(values.seed)) {
  console.error("--cases must be a whole number above 0, and --seed a whole number.");
  process.exit(2);
}

const replay = ["npm run fuzz --", "--seed", values.seed, "--cases", values.cases, ...positionals].join(" ");
console.log(`Trying ${values.cases} cases of each property. To try the same again: ${replay}`);
process.env.TEST_FUZZ = JSON.stringify({ seed: Number(values.seed), numRuns: Number(values.cases) });
await runVitest(["--config", "test/fuzz/vitest.config.ts", ...positionals]);
