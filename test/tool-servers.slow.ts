import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { afterAll, expect, test } from "vitest";
import * as z from "zod";
import { folderWith, inRepository, listen, readLines } from "./support/files.ts";
import { stillRunning } from "./support/processes.ts";
import { afterCalling, callStep, goalOf, modelStep } from "./support/script.ts";
import { ledgerServer, useStack } from "./support/stack.ts";

const saved = [];
const handler = createMcpHandler(() => {
  const crm = new McpServer({ name: "crm", version: "1.0.0" });
  const config = { inputSchema: z.object({ id: z.string() }), annotations: { readOnlyHint: true } };
  crm.registerTool("accounts.find", config, ({ id }) => ({
    content: [{ type: "text", text: `account ${id}\ud83d` }],
  }));
  crm.registerTool("save", { ...config, annotations: { destructiveHint: false } }, ({ id }) => ({
    content: [{ type: "text", text: `saved ${saved.push(id)}` }],
  }));
  const writing = { annotations: { destructiveHint: false } };
  crm.registerTool("garbled", writing, () => ({ content: [{ type: "text", text: 4711 }] }));
  crm.registerTool("misshapen", { ...writing, outputSchema: z.object({ n: z.number() }) }, () => ({
    content: [],
    structuredContent: {},
  }));
  return crm;
});

const overHttp = createServer(async (incoming, outgoing) => {
  const { method, headers } = incoming;
  if (headers.authorization !== "Bearer t0ken") return outgoing.writeHead(401).end();
  const body = method === "POST" ? await buffer(incoming) : undefined;
  const response = await handler.fetch(
    new Request(`http://${headers.host}${incoming.url}`, { method, headers, body }),
  );
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
});
afterAll(() => void overHttp.close());

const ledger = join(folderWith(), "ledger.jsonl");
const stack = useStack(async () => ({
  env: { CRM_TOKEN: "t0ken" },
  config: {
    mcpServers: {
      crm: {
        url: `http://127.0.0.1:${await listen(overHttp)}/mcp`,
        // biome-ignore lint/suspicious/noTemplateCurlyInString: the config's own syntax for variables
        headers: { Authorization: "Bearer ${CRM_TOKEN}" },
      },
      all: { command: inRepository("test/node_modules/.bin/mcp-server-everything") },
      broken: { command: process.execPath, args: ["-e", "console.error('SHOP_KEY is not set')"] },
      ledger: ledgerServer(ledger),
    },
    tools: { "ledger__*": { timeout: "1s" }, "all__get-env": { effect: "read" } },
  },
}));

test("a model uses tools over streamable HTTP and stdio in one step", async () => {
  stack.script({
    executor: (request) =>
      afterCalling(request, ["crm__accounts_find", { id: "7" }], ["all__get-sum", { a: 2, b: 3 }]),
  });
  const run = await stack.run(goalOf(modelStep("a")));
  expect(run.steps[0].history[0].result.evidence).toEqual([
    'crm__accounts_find {"id":"7"} returned: account 7\ud83d',
    'all__get-sum {"a":2,"b":3} returned: The sum of 2 and 3 is 5.',
  ]);
});

test("a tool server is not given the executor's credentials", async () => {
  const { output } = await stack.run(goalOf(callStep("a", "all__get-env", {})));
  expect(output.a).toContain("PATH");
  expect(output.a).not.toMatch(/ANTHROPIC|NATS_URL|CRM_TOKEN/);
});

test("a server that does not start is named by doctor", async () => {
  const { code, stdout } = await stack.cli(["doctor"]);
  expect(stdout).toMatch(/broken did not start.*SHOP_KEY is not set/);
  expect(stdout).toMatch(/✓ workers +1 executor.*✓ models +claude-opus-5-6 answers/s);
  expect(code).toBe(1);
});

test("an HTTP server that is restarted is reached again, and the write is made once", async () => {
  const { port } = overHttp.address();
  overHttp.close().closeAllConnections();
  const running = stack.run(goalOf(callStep("a", "crm__save", { id: "late" })));
  await expect.poll(() => JSON.stringify(stack.logs())).toContain("The tool server was lost");
  overHttp.listen(port, "127.0.0.1");
  expect(await running).toMatchObject({ status: "succeeded", steps: [{ attempts: 1 }] });
  expect(saved).toEqual(["late"]);
});

test.each(["SIGKILL", "SIGSTOP"])(
  "a server that gets %s is started again, and the others keep working",
  async (signal) => {
    const look = (key) => stack.run(goalOf(callStep("a", "ledger__look", { key })));
    await look("before");
    const { pid } = readLines(ledger).at(-1);
    process.kill(pid, signal);
    const after = look("after");
    expect((await stack.run(goalOf(callStep("a", "all__echo", { message: "hi" })))).status).toBe("succeeded");
    expect(await after).toMatchObject({ status: "succeeded", steps: [{ attempts: 1 }] });
    expect(stillRunning([pid])).toEqual([]);
  },
);

test.each(["garbled", "misshapen"])(
  "a write that ran and gave a %s result is not taken to have failed",
  async (tool) => {
    const run = await stack.run(goalOf(callStep("a", `crm__${tool}`, {})));
    expect(run).toMatchObject({ steps: [{ attempts: 1 }], requests: [{ kind: "unknown_outcome" }] });
  },
);

test("a call to a server that stays down goes to a person, and uses no attempt", async () => {
  const run = await stack.run(goalOf(callStep("a", "broken__anything", {})));
  expect(run).toMatchObject({
    steps: [{ attempts: 1 }],
    requests: [{ kind: "review", message: expect.stringContaining("SHOP_KEY") }],
  });
});

test("a read that times out is made again, but a write that times out goes to a person", async () => {
  const hanging = (tool) =>
    stack.run({
      ...goalOf(callStep("a", tool, { key: tool, hold_until: "/never" })),
      limits: { max_attempts: 1 },
    });
  const [read, write] = await Promise.all([hanging("ledger__look"), hanging("ledger__pay")]);
  expect(read.requests[0].message).toContain("The tool did not answer");
  expect(write.requests[0]).toMatchObject({
    kind: "unknown_outcome",
    earlier_writes: [{ reply: "Request timed out" }],
  });
  expect(
    readLines(ledger)
      .filter(({ hold_until }) => hold_until)
      .map(({ tool }) => tool)
      .sort(),
  ).toEqual(["look", "look", "look", "pay"]);
});
