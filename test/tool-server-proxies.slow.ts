import { afterAll, expect, test } from "vitest";
import { inRepository } from "./support/files.ts";
import { serveShop } from "./support/http-tool-server.ts";
import { startProxy } from "./support/proxy.ts";
import { callStep, goalOf } from "./support/script.ts";
import { useStack } from "./support/stack.ts";

const [newest, sse] = await Promise.all([serveShop("newest"), serveShop("sse")]);
const hosts = { "newest.example.test": new URL(newest.url).port, "sse.example.test": new URL(sse.url).port };
const proxy = await startProxy({ hosts });
afterAll(() => Promise.all([newest.close(), sse.close(), proxy.close()]));

const program = { command: process.execPath, args: [inRepository("test/support/era-server.mjs")] };
const stack = useStack({
  env: { ...proxy.env, NO_PROXY: "inside.example.test" },
  config: {
    mcpServers: {
      newest: { url: "https://newest.example.test/mcp" },
      sse: { url: "http://sse.example.test/mcp" },
      blocked: { url: "https://blocked.example.test/mcp" },
      program,
      own: { ...program, env: { no_proxy: "own.example.test" } },
    },
  },
});

test("HTTP servers that only the proxy can reach are used", async () => {
  const run = await stack.run(goalOf(callStep("a", "newest__pay", {}), callStep("b", "sse__pay", {})));
  expect(run.steps.map(({ output }) => output)).toEqual(["Payment 1", "Payment 1"]);
});

test("a server that the proxy refuses is explained", async () => {
  expect((await stack.cli(["tools"])).stderr).toMatch(/blocked did not start: .*proxy.*403/i);
});

test("a program is given the proxy settings, unless it has its own", async () => {
  const run = await stack.run(
    goalOf(callStep("a", "program__process", {}), callStep("b", "own__process", {})),
  );
  const [given, own] = run.steps.map(({ output }) => JSON.parse(output).env);
  expect(given.HTTPS_PROXY).toContain(new URL(proxy.env.HTTPS_PROXY).host);
  expect(given.NO_PROXY).toContain("inside.example.test");
  expect(given.NODE_EXTRA_CA_CERTS).toBeDefined();
  expect([own.no_proxy, own.NO_PROXY]).toEqual(["own.example.test", undefined]);
});

test("a write for which the proxy refuses the tunnel is not in doubt", async () => {
  delete hosts["newest.example.test"];
  newest.cutConnections();
  const refusals = () => proxy.requests.filter((line) => line === "CONNECT newest.example.test:443 403");
  await expect.poll(refusals).not.toEqual([]);
  const run = await stack.run({ ...goalOf(callStep("a", "newest__pay", {})), limits: { max_attempts: 1 } });
  expect(run.requests).toMatchObject([
    { kind: "review", message: expect.stringMatching(/not made.*proxy/is) },
  ]);
});
