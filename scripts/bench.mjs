import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { root, setUp, setUpPeers } from "./setup.mjs";

await setUp();
await setUpPeers();

const args = [join(root, "bench", "main.mjs"), ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1;
