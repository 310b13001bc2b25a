// Installs Tercet outside the checkout, from a tarball and from the last commit, and uses it there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { findBrokenLinks, findPages } from "./markdown.mjs";
import { root, setUp } from "./setup.mjs";

/** A user's zod need not be Tercet's, so the oldest that the manual allows is the one that is tried. */
const OLDEST_ZOD = "4.2.0";

await setUp();
const scratch = mkdtempSync(join(tmpdir(), "tercet-install-"));
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NATS_|OTEL_|npm_config_local_prefix)/.test(name)),
);

/** @param {string} cwd @param {string} program @param {string[]} args */
const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** @param {string} installed */
function checkLinks(installed) {
  const pages = findPages(installed);
  assert.ok(pages.includes("docs/tutorial.md"), "The package must carry the manual.");
  const broken = pages.flatMap((page) => findBrokenLinks(installed, page).map((link) => `${page}: ${link}`));
  assert.deepEqual(broken, [], `These links lead out of the installed package:\n${broken.join("\n")}`);
}

/** @param {string} name @param {string} source */
function check(name, source) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  run(project, "npm", "install", "--no-audit", "--no-fund", source, `zod@${OLDEST_ZOD}`);
  checkLinks(join(project, "node_modules/tercet"));
  assert.match(run(project, "npx", "--no", "tercet", "demo"), /39 orders refunded/);

  copyFileSync(join(root, "test/install/program.ts"), join(project, "program.ts"));
  run(project, join(root, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "program.ts");
  assert.equal(run(project, process.execPath, "program.js"), "Refund it: InputError\n");

  copyFileSync(join(root, "test/install/tested-tools.ts"), join(project, "tested-tools.ts"));
  run(project, join(root, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "tested-tools.ts");
  assert.equal(run(project, process.execPath, "tested-tools.js"), "Refunded 40.00 on A-1\n");
  console.log(
    `Installed from ${name}: the links of its docs work, the demo runs, and every entry point works with its types.`,
  );
}

try {
  run(root, "npm", "pack", "--pack-destination", scratch);
  check("tarball", join(scratch, String(readdirSync(scratch)[0])));
  check("git", `git+${pathToFileURL(root)}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
