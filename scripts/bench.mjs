import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { root, setUp, setUpPeers } from "./setup.mjs";

/** @param {string[]} args */
const run = (...args) => spawnSync(process.execPath, args, { stdio: "inherit", cwd: root }).status ?? 1;

const wanted = process.argv.slice(2);
// These measures use the tests' stack, and need neither the peers nor PostgreSQL.
const ON_TEST_STACK = ["sharing", "tokens"];
const others = wanted.filter((name) => !ON_TEST_STACK.includes(name));

await setUp();
if (wanted.length === 0 || others.length > 0) {
  await setUpPeers();
  process.exitCode = run(join("bench", "main.mjs"), ...others);
}
for (const name of ON_TEST_STACK.filter((measure) => wanted.length === 0 || wanted.includes(measure)))
  process.exitCode =
    run(join("scripts", "test.mjs"), "--config", "test/bench/vitest.config.ts", `${name}.measure`) ||
    process.exitCode;
