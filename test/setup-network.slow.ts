// Real package managers install from registries that these tests serve, through setup's proxy.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { runSetupWith, serve, stubOuterProxy } from "../packages/workspace/src/network/network.fixtures.ts";
import { folderWith } from "./support/files.ts";
import { need } from "./support/programs.ts";

beforeEach((context) => void need("bwrap", context));

const tarballOf = (files) =>
  execFileSync("tar", ["-cz", "-C", folderWith(files), Object.keys(files)[0].split("/")[0]]);

const answerFrom = (files) => (request, response) => {
  const file = files[new URL(request.url, "http://any").pathname];
  const body = typeof file === "string" || Buffer.isBuffer(file) ? file : JSON.stringify(file);
  response.writeHead(file ? 200 : 404, { "content-type": "text/html" }).end(body);
};

/** Serves files over TLS under a registry's name, behind the service's own proxy, and gives the certificate. */
async function serveAs(hosts, files, context) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folderWith(), name));
  const names = `subjectAltName=${hosts.map((host) => `DNS:${host}`)}`;
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-addext", names];
  execFileSync(need("openssl", context), [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
  const server = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, answerFrom(files));
  await stubOuterProxy({ tunnelPort: await serve(server) });
  return cert;
}

const stubUserFiles = (files) => vi.stubEnv("HOME", folderWith(files));

const npmFilesAt = (address) => ({
  "/greeting": {
    name: "greeting",
    "dist-tags": { latest: "1.0.0" },
    versions: {
      "1.0.0": { name: "greeting", version: "1.0.0", dist: { tarball: `${address}/greeting.tgz` } },
    },
  },
  "/greeting.tgz": tarballOf({
    "package/package.json": { name: "greeting", version: "1.0.0" },
    "package/index.js": "console.log('hello from npm')",
  }),
});
const NPM_INSTALL = "npm install --no-audit --no-update-notifier greeting && node -r greeting -e 0";

test("npm installs from the usual registry, with the service's proxy and certificates", async (context) => {
  const files = npmFilesAt("https://registry.npmjs.org");
  vi.stubEnv("npm_config_cafile", await serveAs(["registry.npmjs.org"], files, context));
  expect((await runSetupWith({}, NPM_INSTALL)).output).toMatch(/hello from npm\n$/);
});

test("npm installs from a registry on loopback that the user's .npmrc names", async () => {
  const files = {};
  const address = `http://localhost:${await serve(createServer(answerFrom(files)))}`;
  Object.assign(files, npmFilesAt(address));
  await stubOuterProxy({});
  stubUserFiles({ ".npmrc": `registry=${address}` });
  expect((await runSetupWith({}, NPM_INSTALL, { isLocalStack: true })).output).toMatch(/hello from npm\n$/);
});

test("pip installs from the index in the user's pip.conf", async (context) => {
  const python = execFileSync(need("python3", context), ["-c", "import sys; print(sys.base_prefix, end='')"]);
  const contents = folderWith({
    "greeting.py": "print('hello from pip')",
    "greeting-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeting\nVersion: 1\n",
    "greeting-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "greeting-1.dist-info/RECORD": "",
  });
  const [name, zip] = ["greeting-1-py3-none-any.whl", join(folderWith(), "wheel.zip")];
  execFileSync(`${python}/bin/python3`, ["-m", "zipfile", "-c", zip, ...readdirSync(contents)], {
    cwd: contents,
  });
  const files = {
    "/simple/greeting/": `<!DOCTYPE html><a href="/${name}">${name}</a>`,
    [`/${name}`]: readFileSync(zip),
  };
  const cert = await serveAs(["mirror.test"], files, context);
  stubUserFiles({
    ".config/pip/pip.conf": `[global]\ncert = ${cert}\nindex-url = https://mirror.test/simple\n`,
  });
  const { output } = await runSetupWith(
    { readable: [String(python)] },
    `${python}/bin/python3 -m pip install --disable-pip-version-check --target . greeting && ${python}/bin/python3 -m greeting`,
    { isLocalStack: true },
  );
  expect(output).toContain("hello from pip");
});

test("cargo fetches from the user's mirror, and finds the crate again with no network", async (context) => {
  const env = { ...process.env, HOME: userInfo().homedir };
  const rustc = join(dirname(need("cargo", context)), "rustc");
  const toolchain = String(execFileSync(rustc, ["--print", "sysroot"], { env })).trim();
  const manifestOf = (name) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;
  const crate = tarballOf({
    "greeting-1.0.0/Cargo.toml": manifestOf("greeting"),
    "greeting-1.0.0/src/lib.rs": "",
  });
  const cksum = createHash("sha256").update(crate).digest("hex");
  const files = {
    "/config.json": { dl: "https://static.crates.io/crates" },
    "/gr/ee/greeting": { name: "greeting", vers: "1.0.0", deps: [], features: {}, cksum },
    "/crates/greeting/1.0.0/download": crate,
  };
  vi.stubEnv("CARGO_HTTP_CAINFO", await serveAs(["mirror.test", "static.crates.io"], files, context));
  stubUserFiles({
    ".cargo/config.toml": `source.crates-io.replace-with = "ours"\nsource.ours.registry = "sparse+https://mirror.test/"`,
  });
  const root = folderWith({
    "Cargo.toml": `${manifestOf("app")}[dependencies]\ngreeting = "1"`,
    "src/lib.rs": "",
  });
  const run = (command, options) =>
    runSetupWith({ readable: [toolchain] }, `PATH=${toolchain}/bin:$PATH cargo ${command}`, options);
  const options = { root, home: folderWith(), isLocalStack: true };
  expect(await run("fetch", options)).toMatchObject({ ok: true });
  expect(await run("check --offline", { ...options, network: "none" })).toMatchObject({ ok: true });
});

test("Maven fetches from the user's mirror, and is told of a repository that only the project names", async (context) => {
  const maven = realpathSync(need("mvn", context));
  const idOf = (name) => `<groupId>test</groupId><artifactId>${name}</artifactId><version>1</version>`;
  const pomOf = (name, more = "") =>
    `<project><modelVersion>4.0.0</modelVersion>${idOf(name)}<packaging>pom</packaging>${more}</project>`;
  await stubOuterProxy({ answer: answerFrom({ "/test/parent/1/parent-1.pom": pomOf("parent") }) });
  stubUserFiles({
    ".m2/settings.xml":
      "<settings><mirrors><mirror><id>ours</id><mirrorOf>central</mirrorOf><url>http://mirror.test</url></mirror></mirrors></settings>",
  });
  const repositories =
    "<repositories><repository><id>x</id><url>https://other.test</url></repository></repositories>";
  const root = folderWith({ "pom.xml": pomOf("app", `<parent>${idOf("parent")}</parent>${repositories}`) });
  const result = await runSetupWith({}, `${maven} --batch-mode validate`, { root, isLocalStack: true });
  expect(result.output).toMatch(/Downloaded from ours.*BUILD SUCCESS.*refused other\.test:443/s);
});
