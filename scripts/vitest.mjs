import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { root, setUp } from "./setup.mjs";

/**
 * The environment is sealed by vitest's own config, so that a bare `vitest` gets the same.
 * @param {string[]} args
 */
export async function runVitest(args) {
  await setUp();
  const vitest = join(root, "node_modules", "vitest", "vitest.mjs");
  const { status } = spawnSync(process.execPath, [vitest, "run", ...args], { cwd: root, stdio: "inherit" });
  process.exitCode = status ?? 1;
}
