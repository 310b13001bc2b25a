import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { ensureNatsServerProgram } from "@tercet/local-stack";
import { build } from "esbuild";
import { setUp } from "../../scripts/setup.mjs";
import { inRepository } from "./files.ts";
import { sealed } from "./seal.ts";

const onPath = (name) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export default async function setup(project) {
  await setUp();

  // Programs are found first, while the real home and its caches can still be seen.
  const natsServer = await ensureNatsServerProgram({ env: process.env, printNotice: console.error });
  const docker = spawnSync("docker", ["info"], { stdio: "ignore", timeout: 10_000 }).status === 0;
  const optional = [
    "actionlint",
    "bwrap",
    "cargo",
    "chromium",
    "curl",
    "docker-compose",
    "jaeger-all-in-one",
    "kustomize",
    "mvn",
    "openssl",
    "prometheus",
    "python3",
    "pyenv",
    "rustup",
    "tmux",
  ];
  project.provide("programs", {
    docker,
    ...Object.fromEntries(optional.map((name) => [name, onPath(name)])),
  });

  const scratch = mkdtempSync(join(tmpdir(), "tercet-test-"));
  // Every executor starts this server, and one file loads in half the time.
  const ledgerServer = join(scratch, "ledger-server.mjs");
  const entryPoints = [inRepository("test/support/ledger-server.mjs")];
  await build({ entryPoints, outfile: ledgerServer, bundle: true, format: "esm", platform: "node" });
  project.provide("ledgerServer", ledgerServer);

  const env = { ...sealed(process.env, scratch), TERCET_NATS_SERVER: natsServer };
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  return () => rmSync(scratch, { recursive: true, force: true });
}
