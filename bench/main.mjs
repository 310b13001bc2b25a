import { execFileSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { MEASURES } from "./measures.mjs";
import { NATS_SERVER } from "./stores.mjs";

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES);
const unknown = wanted.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown) {
  console.error(
    `There is no measure ${unknown}. Use any of: ${Object.keys(MEASURES).join(", ")}, sharing, tokens`,
  );
  process.exit(2);
}

function versionOf(program, remedy) {
  try {
    return String(execFileSync(program, ["--version"])).trim();
  } catch {
    console.error(`The benchmark needs ${remedy}.`);
    return process.exit(2);
  }
}

const versions = [
  versionOf(NATS_SERVER, "nats-server, on the PATH or in TERCET_NATS_SERVER"),
  versionOf("pg_config", "PostgreSQL's server, with pg_config on the PATH"),
];
console.log(
  [`${availableParallelism()} cores of ${cpus()[0].model}`, `Node ${process.version}`, ...versions].join(
    ", ",
  ),
);
for (const name of wanted) {
  console.log(`\n${name}`);
  try {
    console.table(await MEASURES[name]());
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
