import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { root, setUp } from "./setup.mjs";

await setUp();

// A flag that is given again outranks these.
const defaults = ["--max-cost", "35", "-k", "2", "--out", "evals/results.json"];
const suites = ["evals/critic.yaml", "evals/work.yaml", "evals/critic-hard.yaml"];
const args = ["eval", ...suites, ...defaults, ...process.argv.slice(2)];
const { status } = spawnSync(process.execPath, [join(root, "dist", "tercet.js"), ...args], {
  cwd: root,
  stdio: "inherit",
});
process.exitCode = status ?? 1;
