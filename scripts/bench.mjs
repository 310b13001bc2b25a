import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { root, setUp, setUpPeers } from "./setup.mjs";

/** @param {string[]} args */
const run = (...args) => spawnSync(process.execPath, args, { stdio: "inherit", cwd: root }).status ?? 1;

const wanted = process.argv.slice(2);
// The measures of a shared deployment use the tests' stack, and need neither the peers nor PostgreSQL.
const others = wanted.filter((name) => name !== "sharing");

await setUp();
if (wanted.length === 0 || others.length > 0) {
  await setUpPeers();
  process.exitCode = run(join("bench", "main.mjs"), ...others);
}
if (wanted.length === 0 || wanted.includes("sharing"))
  process.exitCode =
    run(join("scripts", "test.mjs"), "--config", "test/bench/vitest.config.ts", "sharing") ||
    process.exitCode;
