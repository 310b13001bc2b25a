import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { sha256 } from "@tercet/contracts";
import { expect, onTestFinished, test } from "vitest";
import { folderWith, listen } from "../../../../test/support/files.ts";
import { findNatsServer } from "./find.ts";
import { fromRelease } from "./sources.ts";

const BUILD = `nats-server-v2.10.27-${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;

function programIn(path, version) {
  const folder = folderWith({ [path]: `#!/bin/sh\necho "nats-server: v${version}"\n` });
  chmodSync(join(folder, path), 0o755);
  return folder;
}

/** A release page on loopback, laid out like the official one. */
async function releases({ tampered = false } = {}) {
  const folder = programIn(`${BUILD}/nats-server`, "2.10.27");
  execFileSync("tar", ["-czf", "archive", BUILD], { cwd: folder });
  const archive = readFileSync(join(folder, "archive"));
  const files = {
    "/v2.10.27/SHA256SUMS": `${sha256("other")}  ${BUILD}.zip\n${sha256(archive)}  ${BUILD}.tar.gz\n`,
    [`/v2.10.27/${BUILD}.tar.gz`]: tampered ? Buffer.concat([archive, Buffer.from([0])]) : archive,
  };
  const server = createServer(({ url }, response) =>
    response.writeHead(files[url] ? 200 : 404).end(files[url]),
  );
  onTestFinished(() => void server.close());
  return fromRelease(`http://127.0.0.1:${await listen(server)}`);
}

const broken = { name: "a package", fetch: () => Promise.reject(new Error("no apt here")) };

test("a server on the PATH is used, unless it is too old", async () => {
  const [old, current] = ["2.7.4", "2.10.0"].map((version) => programIn("nats-server", version));
  const env = { HOME: folderWith(), PATH: `${old}:${current}` };
  expect(await findNatsServer({ env, sources: [] })).toBe(join(current, "nats-server"));
});

test("the release is fetched when the package cannot be, and is then found in the cache", async () => {
  const env = { HOME: folderWith() };
  const path = await findNatsServer({ env, sources: [broken, await releases()] });
  expect(path).toBe(join(env.HOME, ".cache/tercet/nats-server"));
  expect(execFileSync(path, { encoding: "utf8" })).toContain("v2.10.27");
  expect(await findNatsServer({ env, sources: [] })).toBe(path);
});

test("a download that does not match SHA256SUMS is thrown away, and the error says what to install", async () => {
  const env = { HOME: folderWith() };
  const finding = findNatsServer({ env, sources: [broken, await releases({ tampered: true })] });
  await expect(finding).rejects.toThrow(/no apt here.*does not match SHA256SUMS.*brew install nats-server/s);
  expect(readdirSync(join(env.HOME, ".cache/tercet"))).toEqual([]);
});
