// Runs before any package is installed, so it uses only Node's own modules.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Installs the packages and builds `dist/`, each only when what it is made from has changed. */
export async function setUp() {
  requireNode(20, 19);
  const lock = ["pnpm-lock.yaml", "pnpm-workspace.yaml"];
  await whenChanged(lock, "node_modules/.tercet-stamp", () => install(root));
  const sources = ["apps", "packages", "services", "examples", "scripts"].flatMap(sourcesUnder);
  await whenChanged([...lock, "package.json", ...sources], "dist/.stamp", async () => {
    console.error("Building Tercet");
    const { bundle } = await import("./bundle.mjs");
    await bundle(root);
  });
}

/** @param {number} major @param {number} minor */
function requireNode(major, minor) {
  const [hasMajor = 0, hasMinor = 0] = process.versions.node.split(".").map(Number);
  if (hasMajor > major || (hasMajor === major && hasMinor >= minor)) return;
  stop(`Tercet needs Node ${major}.${minor} or later, and this is ${process.versions.node}.`);
}

/** The peers are in a package of their own, so that nothing but the benchmark installs them. */
export function setUpPeers() {
  return whenChanged(["bench/pnpm-lock.yaml"], "bench/node_modules/.tercet-stamp", () =>
    install(join(root, "bench"), ["--ignore-workspace"]),
  );
}

/** @param {string} cwd @param {string[]} more */
function install(cwd, more = []) {
  const pnpm = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).packageManager;
  console.error(`Installing packages with ${pnpm}`);
  // With scripts, pnpm would run `prepare`, which comes back here.
  const flags = [
    "--frozen-lockfile",
    "--ignore-scripts",
    "--prod=false",
    "--config.confirm-modules-purge=false",
    ...more,
  ];
  const { status } = spawnSync("npm", ["exec", "--yes", "--", pnpm, "install", ...flags], {
    cwd,
    // Standard output is kept for the command that follows set-up.
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) stop("The packages could not be installed. Mend the cause above and try again.");
}

/** @param {string[]} files @param {string} stampFile @param {() => void | Promise<void>} make */
async function whenChanged(files, stampFile, make) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(file).update(readFileSync(join(root, file)));
  const stamp = hash.digest("hex");
  const path = join(root, stampFile);
  if (existsSync(path) && readFileSync(path, "utf8") === stamp) return;
  await make();
  writeFileSync(path, stamp);
}

/** @param {string} folder @returns {string[]} */
function sourcesUnder(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(node_modules$|\.)/.test(entry.name) ? [] : sourcesUnder(path);
    return /(?<!\.test|\.fixtures)\.(tsx?|mjs|css|html|svg)$/.test(entry.name) ? [path] : [];
  });
}

/** @param {string} message */
function stop(message) {
  console.error(message);
  process.exit(1);
}
