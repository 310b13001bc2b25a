import { join } from "node:path";
import { connect } from "@tercet/client";
import { askerOf, startScriptedModel } from "@tercet/scripted-model";
import { afterAll, afterEach, beforeAll, expect, inject } from "vitest";
import { folderWith, parseLines, readLines } from "./files.ts";
import { connectPlainly, makeKeys, migrateAll } from "./keys.ts";
import { startNats } from "./nats.ts";
import { startTercet, tercet } from "./processes.ts";
import { scriptOf } from "./script.ts";

export const SERVICES = ["orchestrator", "planner", "executor", "critic"];

export const ledgerServer = (path, delayMs = 0) => ({
  command: process.execPath,
  args: [inject("ledgerServer")],
  env: { LEDGER: path, LEDGER_DELAY_MS: String(delayMs) },
});

/** The built services on a real nats-server, each with its own key, with a scripted model and a real MCP server. */
export async function startStack({
  config = {},
  env = {},
  services = SERVICES,
  nats,
  toolDelayMs,
  windowTokens,
} = {}) {
  const server = nats ?? (await startNats(makeKeys({ namespace: env.TERCET_NAMESPACE })));
  const ledger = join(folderWith(), "ledger.jsonl");
  const folder = folderWith({
    "tercet.yaml": { mcpServers: { ledger: ledgerServer(ledger, toolDelayMs) }, ...config },
  });
  let roles = {};
  const model = await startScriptedModel((request, signal) => scriptOf(roles)(request, signal), {
    windowTokens,
  });
  const shared = { NATS_URL: server.url, ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "test", ...env };
  const envOf = (name) => ({ ...shared, ...server.keys?.envOf(name) });
  const stackEnv = envOf("tester");
  if (server.keys) await migrateAll(envOf("admin"));
  const client = await connect({ env: stackEnv, principal: "tester" });
  const admin = await connect({ env: envOf("admin") });
  const plain = await connectPlainly(envOf("admin"));
  const processes = [];

  const stack = {
    client,
    admin,
    envOf,
    /** With the admin's key. */
    plain,
    model,
    folder,
    processes,
    env: stackEnv,
    /** Sets how the roles' models behave, and forgets the requests so far. */
    script(given = {}) {
      roles = given;
      model.requests.length = 0;
    },
    requestsTo: (asker) => model.requests.filter((request) => askerOf(request) === asker),
    ledger: (key) => readLines(ledger).filter((entry) => key === undefined || entry.key === key),
    logs: () => processes.flatMap(({ stdout }) => parseLines(stdout)),
    run: async (goal) => client.wait(await client.submit(goal)),
    async answer(run, choice, options) {
      await client.answer(run.run_id, choice, options);
      return client.wait(run.run_id);
    },
    events: async (run) => (await client.events(run.run_id)).flatMap(({ events }) => events),
    cli: (args, options = {}) =>
      tercet(args, { cwd: folder, ...options, env: { ...stackEnv, ...options.env } }),
    launch(service, more = {}, args = []) {
      const running = startTercet(["serve", service, ...args], {
        cwd: folder,
        env: { ...envOf(service), ...more },
      });
      processes.push(Object.assign(running, { service }));
      return running;
    },
    latest: (service) => processes.findLast((running) => running.service === service),
    async serve(service, more) {
      const running = stack.launch(service, more);
      await running.printed('"msg":"ready"');
      return running;
    },
    stopServices: () => Promise.all(processes.map((running) => running.stop())),
    async stop() {
      await stack.stopServices();
      await Promise.all([client.close(), admin.close(), plain.close(), model.close()]);
      if (!nats) await server.stop();
    },
  };
  await Promise.all(services.map((service) => stack.serve(service)));
  return stack;
}

/** One stack for a whole file. Every test also checks that the API would have taken its requests. */
export function useStack(options) {
  const stack = {};
  beforeAll(async () => {
    Object.assign(stack, await startStack(typeof options === "function" ? await options() : options));
  });
  afterEach(() => {
    stack.script();
    expect(stack.model.refusals.splice(0)).toEqual([]);
  });
  afterAll(() => stack.stop?.());
  return stack;
}

export const statuses = (run) => Object.fromEntries(run.steps.map(({ id, status }) => [id, status]));
