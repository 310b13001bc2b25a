import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { sha256 } from "@tercet/base";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith, listen } from "../../../../test/support/files.ts";
import { startProxy } from "../../../../test/support/proxy.ts";
import { releaseSource } from "./download-sources.ts";
import { ensureNatsServerProgram } from "./ensure-program.ts";

const PLATFORM = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
const BUILD = `nats-server-v2.15.1-${PLATFORM}`;

function programIn(path, version) {
  const folder = folderWith({ [path]: `#!/bin/sh\necho "nats-server: v${version}"\n` });
  chmodSync(join(folder, path), 0o755);
  return folder;
}

/** A release page on loopback, laid out like the official one. Its own list of checksums always agrees with it. */
async function releases({ tampered = false, isBehindProxy = false } = {}) {
  const folder = programIn(`${BUILD}/nats-server`, "2.15.1");
  execFileSync("tar", ["-czf", "archive", BUILD], { cwd: folder });
  const archive = readFileSync(join(folder, "archive"));
  const served = tampered ? Buffer.concat([archive, Buffer.from([0])]) : archive;
  const files = {
    "/v2.15.1/SHA256SUMS": `${sha256(served)}  ${BUILD}.tar.gz\n`,
    [`/v2.15.1/${BUILD}.tar.gz`]: served,
  };
  const server = createServer(({ url }, response) =>
    response.writeHead(files[url] ? 200 : 404).end(files[url]),
  );
  onTestFinished(() => void server.close());
  const port = await listen(server);
  if (isBehindProxy) {
    const proxy = await startProxy({ hosts: { "releases.example.test": port } });
    for (const [name, value] of Object.entries(proxy.env)) vi.stubEnv(name, value);
    onTestFinished(() => void [proxy.close(), vi.unstubAllEnvs()]);
  }
  const url = isBehindProxy ? "https://releases.example.test" : `http://127.0.0.1:${port}`;
  return releaseSource({ url, version: "2.15.1", checksums: { [PLATFORM]: sha256(archive) } });
}

const broken = { name: "a package", fetch: () => Promise.reject(new Error("no apt here")) };

test("a server on the PATH is used, unless it is too old", async () => {
  const folders = ["2.9.10", "2.10.9", "2.10.27"].map((version) => programIn("nats-server", version));
  const env = { HOME: folderWith(), PATH: folders.join(":") };
  expect(await ensureNatsServerProgram({ env, sources: [] })).toBe(join(folders[2], "nats-server"));
});

test("an old server that is named is refused, with the way out", async () => {
  const env = { TERCET_NATS_SERVER: join(programIn("nats-server", "2.9.10"), "nats-server") };
  await expect(ensureNatsServerProgram({ env, sources: [] })).rejects.toThrow(
    /2\.9\.10, older than 2\.10\.27.*unset it/,
  );
});

test("the release is fetched when the package cannot be, and is then found in the cache", async () => {
  const env = { HOME: folderWith() };
  const path = await ensureNatsServerProgram({ env, sources: [broken, await releases()] });
  expect(path).toBe(join(env.HOME, ".cache/tercet/nats-server"));
  expect(execFileSync(path, { encoding: "utf8" })).toContain("v2.15.1");
  expect(await ensureNatsServerProgram({ env, sources: [] })).toBe(path);
});

test("the release is fetched through a proxy, and a failure comes with advice", async () => {
  const sources = [await releases({ isBehindProxy: true })];
  const ensure = () => ensureNatsServerProgram({ env: { HOME: folderWith() }, sources });
  expect(execFileSync(await ensure(), { encoding: "utf8" })).toContain("v2.15.1");
  vi.stubEnv("NODE_EXTRA_CA_CERTS", "");
  await expect(ensure()).rejects.toThrow(
    /releases.example.test .* through the proxy .* set NODE_EXTRA_CA_CERTS/,
  );
});

test.for(["2.9.10", "2.10.27"])(
  "version %s in the cache is replaced, and no source may give it",
  async (version) => {
    const env = { HOME: programIn(".cache/tercet/nats-server", version) };
    const old = { name: "an old package", fetch: async () => join(programIn("nats", version), "nats") };
    const path = await ensureNatsServerProgram({ env, sources: [old, await releases()] });
    expect(execFileSync(path, { encoding: "utf8" })).toContain("v2.15.1");
  },
);

test("a download that does not match the kept checksum is thrown away, and the error says what to install", async () => {
  const env = { HOME: folderWith() };
  const finding = ensureNatsServerProgram({ env, sources: [broken, await releases({ tampered: true })] });
  await expect(finding).rejects.toThrow(
    /no apt here.*does not match its checksum.*brew install nats-server/s,
  );
  expect(readdirSync(join(env.HOME, ".cache/tercet"))).toEqual([]);
});
