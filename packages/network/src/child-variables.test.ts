import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { rootCertificates } from "node:tls";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { listen } from "../../../test/support/files.ts";
import { need } from "../../../test/support/programs.ts";
import { startProxy } from "../../../test/support/proxy.ts";
import { networkVariablesOf, prepareNetworkVariables } from "./index.ts";

const server = createServer((_request, response) => response.end("reached"));
const port = await listen(server);
const proxy = await startProxy({ hosts: { "api.example.test": port } });
afterAll(() => [proxy.close(), server.close()]);

const PYTHON =
  "import sys, urllib.request; print(urllib.request.urlopen(sys.argv[1]).read().decode(), end='')";

test.for([
  ["curl", ["-q", "--silent"]],
  ["python3", ["-c", PYTHON]],
])(
  "%s uses the proxy and Node's authority, and reaches loopback directly",
  async ([program, args], context) => {
    need(program, context);
    const env = { PATH: process.env.PATH, ...prepareNetworkVariables(proxy.env) };
    for (const address of ["https://api.example.test", "http://api.example.test", `http://127.0.0.1:${port}`])
      expect((await promisify(execFile)(program, [...args, address], { env })).stdout).toBe("reached");
  },
);

test("settings are spelled out in full, and nothing else is passed on", () => {
  expect(networkVariablesOf({ ANTHROPIC_API_KEY: "k", HTTPS_PROXY: "" })).toEqual({});
  expect(
    networkVariablesOf({ ALL_PROXY: "me:p@ss@proxy.test", NO_PROXY: "a.test b.test", SSL_CERT_DIR: "a:/b" }),
  ).toMatchObject({
    http_proxy: "http://me:p%40ss@proxy.test:1080",
    HTTPS_PROXY: "http://me:p%40ss@proxy.test:1080",
    no_proxy: expect.stringMatching(/^a.test,b.test,localhost,/),
    NODE_USE_ENV_PROXY: "1",
    SSL_CERT_DIR: `${resolve("a")}:/b`,
  });
  expect(networkVariablesOf({ ALL_PROXY: "socks5://proxy.test" })).not.toHaveProperty("NODE_USE_ENV_PROXY");
});

test("the bundle keeps the usual authorities, and replaces no setting", () => {
  const variables = prepareNetworkVariables({ SSL_CERT_FILE: proxy.authority.file });
  expect(variables.SSL_CERT_FILE).toBe(proxy.authority.file);
  const bundle = readFileSync(variables.NODE_EXTRA_CA_CERTS, "utf8");
  for (const certificate of [readFileSync(proxy.authority.file, "utf8"), rootCertificates[0]])
    expect(bundle).toContain(certificate);
  expect(prepareNetworkVariables({ SSL_CERT_FILE: "/none" })).toEqual({ SSL_CERT_FILE: "/none" });
});

test("what a program sets for itself is not outranked", () => {
  const namesWith = (own) => Object.keys(prepareNetworkVariables(proxy.env, own)).join(" ");
  expect(namesWith({ HTTPS_PROXY: "" })).not.toMatch(/https_proxy/i);
  expect(namesWith({ all_proxy: "other.test" })).not.toMatch(/https?_proxy/i);
  expect(namesWith({ SSL_CERT_FILE: "own.pem" })).not.toContain("CA_BUNDLE");
});
