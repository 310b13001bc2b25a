import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root, setUp } from "./setup.mjs";

await setUp();

// npm moves to the package's root, but paths and tercet.yaml mean the folder the user typed in.
const typedIn = process.env.INIT_CWD ?? process.cwd();
process.chdir(typedIn);
process.env.PWD = typedIn;

const args = process.argv.slice(2);
const command = args.every((arg) => arg === "--live" || arg === "--open") ? "demo" : "run";
const tercet = join(root, "dist", "tercet.js");
process.argv = [process.execPath, tercet, command, ...args];
await import(pathToFileURL(tercet).href);
