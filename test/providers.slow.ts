import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { askerOf, startScriptedModel } from "@tercet/scripted-model";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { AWS_KEYS, startBedrock, startFoundry, startLocalServer, startVertex } from "./support/clouds.ts";
import { folderWith, freePort, inRepository, listen } from "./support/files.ts";
import { startTercet, tercet } from "./support/processes.ts";
import { startProxy } from "./support/proxy.ts";
import { afterCalling, scriptOf } from "./support/script.ts";
import { ledgerServer } from "./support/stack.ts";

/** The built command, with a local stack of its own, and a scripted model behind each provider. */
const world = {};

beforeAll(async () => {
  const executor = (request) => afterCalling(request, ["ledger__pay", { key: "a" }]);
  const deployments = { "prod-sonnet": "claude-sonnet-5-6" };
  const starts = {
    bedrock: startBedrock,
    vertex: startVertex,
    foundry: (model) => startFoundry(model, deployments),
    local: startLocalServer,
  };
  for (const [name, start] of Object.entries(starts)) {
    const model = await startScriptedModel(scriptOf({ executor }));
    world[name] = Object.assign(await start(model), { model });
  }
});

afterAll(() => Promise.all(Object.values(world).flatMap((cloud) => [cloud.close(), cloud.model.close()])));

const takeAskers = (name) => [...new Set(world[name].model.requests.splice(0).map(askerOf))];

function folderFor(config) {
  const mcpServers = { ledger: ledgerServer(join(folderWith(), "ledger.jsonl")) };
  return folderWith({
    "tercet.yaml": { mcpServers, ...config },
  });
}

async function modelFindings(cwd, env) {
  const { findings } = JSON.parse((await tercet(["doctor", "--json"], { cwd, env })).stdout);
  return findings.filter(({ check }) => ["models", "credentials"].includes(check));
}

test("behind a proxy, and with no Anthropic key, each role works at a cloud of its own", async () => {
  const hosts = Object.fromEntries(
    Object.entries(world).map(([name, { port }]) => [`${name}.example.test`, port]),
  );
  const proxy = await startProxy({ hosts });
  onTestFinished(() => proxy.close());
  const cwd = folderFor({
    providers: {
      aws: { type: "bedrock", region: "eu-central-1", base_url: "https://bedrock.example.test" },
      google: {
        type: "vertex",
        region: "europe-west1",
        project: "shop",
        base_url: "https://vertex.example.test/v1",
      },
      azure: {
        type: "foundry",
        base_url: "https://foundry.example.test/anthropic",
        models: { "claude-sonnet-5-6": { id: "prod-sonnet" } },
      },
    },
    blueprints: {
      default: {
        planner: { provider: "aws" },
        executor: { provider: "google" },
        critic: { provider: "azure" },
      },
    },
  });
  const env = {
    ...proxy.env,
    NO_PROXY: "127.0.0.1",
    ...world.bedrock.webIdentityEnv("https://bedrock.example.test"),
    ...world.vertex.credentialsEnv(),
    ...world.foundry.identityEnv,
  };

  expect((await modelFindings(cwd, env)).map(({ status, detail }) => `${status} ${detail}`)).toEqual([
    expect.stringMatching(/^ok claude-opus-5-6 at aws answers/),
    expect.stringMatching(/^ok claude-sonnet-5-6 at azure answers/),
    expect.stringMatching(/^ok claude-sonnet-5-6 at google answers/),
  ]);
  for (const name of ["bedrock", "vertex", "foundry"])
    expect(world[name].model.requests.splice(0)).toMatchObject([
      { tools: [{}], output_config: { format: {} } },
    ]);

  const run = JSON.parse((await tercet(["run", "Pay a", "--json"], { cwd, env })).stdout);
  expect(run).toMatchObject({ status: "succeeded", usage: { unpriced_calls: 0 } });
  expect(["bedrock", "vertex", "foundry"].map(takeAskers)).toEqual([
    ["planner"],
    ["executor"],
    ["write_check", "critic"],
  ]);
});

test("the default provider serves every role, and a local model has the price that it is given", async () => {
  const models = { qwen: { context_window: 64_000, price: { input: 0, output: 0 } } };
  const roles = Object.fromEntries(
    ["planner", "executor", "critic"].map((role) => [role, { model: "qwen" }]),
  );
  const configWith = (more) => ({
    providers: { default: { type: "anthropic", base_url: world.local.url, models, ...more } },
    blueprints: { default: roles },
  });
  expect(await modelFindings(folderFor(configWith()))).toMatchObject([
    { status: "problem", fix: expect.stringContaining("structured_output: prompt") },
  ]);
  takeAskers("local");

  const cwd = folderFor(configWith({ structured_output: "prompt" }));
  expect(await modelFindings(cwd)).toMatchObject([{ status: "ok" }]);
  const run = JSON.parse((await tercet(["run", "Pay a", "--json"], { cwd })).stdout);
  expect(run).toMatchObject({
    status: "succeeded",
    usage: { cost_usd: 0, unpriced_calls: 0, model_calls: 5 },
  });
});

/** Gives the scripted model's whole stream for a request that a gateway has received. */
async function forward(body, model) {
  const headers = { "x-api-key": "k", "anthropic-version": "1" };
  return (await fetch(`${model.url}/v1/messages`, { method: "POST", headers, body, duplex: "half" })).text();
}

test("doctor passes a gateway whose Models API is missing, or says little", async () => {
  const gateway = createServer(async (request, response) => {
    if (request.url.endsWith("opus-5-6")) return response.writeHead(404).end("<html>Not found</html>");
    if (request.method === "GET")
      return response.writeHead(200, { "content-type": "application/json" }).end('{"id":"x"}');
    response.end(await forward(request, world.local.model));
  });
  onTestFinished(() => gateway.close());
  const env = {
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${await listen(gateway)}`,
    ANTHROPIC_AUTH_TOKEN: "gateway",
  };
  expect(
    (await modelFindings(folderFor({ blueprints: { default: {} } }), env)).map(({ status }) => status),
  ).toEqual(["ok", "ok"]);
});

test("a run is done and costed through a gateway that gives no usage, event names, call ids or stop reasons", async () => {
  const executor = (request) =>
    afterCalling(request, ["ledger__pay", { key: "a" }], ["ledger__pay", { key: "b" }]);
  const model = await startScriptedModel(scriptOf({ executor }));
  onTestFinished(() => model.close());
  const stripped = (line) => {
    const event = JSON.parse(line.slice("data:".length));
    if (event.delta?.stop_reason) event.delta.stop_reason = "end_turn";
    return `data: ${JSON.stringify(event, (key, value) => (["usage", "id"].includes(key) ? undefined : value))}\n\n`;
  };
  const gateway = createServer(async (request, response) => {
    if (request.method === "GET") return response.end("<html>Welcome</html>");
    const stream = await forward(request, model);
    response.end(
      stream
        .match(/^data:.*/gm)
        .map(stripped)
        .join(""),
    );
  });
  onTestFinished(() => gateway.close());
  const env = { ANTHROPIC_BASE_URL: `http://127.0.0.1:${await listen(gateway)}`, ANTHROPIC_API_KEY: "test" };
  const run = JSON.parse((await tercet(["run", "Pay both", "--json"], { cwd: folderFor({}), env })).stdout);
  expect(run.status).toBe("succeeded");
  expect(run.steps[0].history[0].writes).toHaveLength(2);
  expect(run.usage.cost_usd).toBeGreaterThan(0);
});

test("a run whose endpoint has never answered says what to check", async () => {
  const env = { ANTHROPIC_BASE_URL: `http://127.0.0.1:${await freePort()}`, ANTHROPIC_API_KEY: "test" };
  const running = startTercet(["run", "Pay a"], { cwd: folderFor({}), env });
  await running.printed("check ANTHROPIC_BASE_URL and HTTPS_PROXY. To try a setting, run: tercet doctor");
  await running.stop("SIGINT");
});

test("a cloud's SDK is loaded only by a process that calls that cloud", async () => {
  const log = join(folderWith(), "loaded.txt");
  const hooks = folderWith({
    "hooks.mjs": `import { appendFileSync } from "node:fs";
      export const load = (url, context, next) => (appendFileSync(${JSON.stringify(log)}, url + "\\n"), next(url, context));`,
    "register.mjs": 'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);',
  });
  const providers = {
    default: { type: "bedrock", region: "eu-central-1", base_url: world.bedrock.url },
    unused: { type: "vertex", region: "europe-west1", project: "shop", base_url: world.vertex.url },
  };
  const env = { ...AWS_KEYS, NODE_OPTIONS: `--import=${join(hooks, "register.mjs")}` };
  expect(await modelFindings(folderFor({ providers, blueprints: { default: {} } }), env)).toMatchObject([
    { status: "ok" },
    { status: "ok" },
  ]);
  const loaded = new Set(readFileSync(log, "utf8").match(/(?<=dist\/)[\w-]+\.js/g));
  const sources = [...loaded].flatMap(
    (file) => JSON.parse(readFileSync(inRepository(`dist/${file}.map`), "utf8")).sources,
  );
  const isLoaded = (name) => sources.some((source) => source.includes(`node_modules/${name}/`));
  const sdks = [
    "@anthropic-ai/bedrock-sdk",
    "@anthropic-ai/vertex-sdk",
    "google-auth-library",
    "@anthropic-ai/foundry-sdk",
    "@azure/identity",
  ];
  expect(sdks.filter(isLoaded)).toEqual(["@anthropic-ai/bedrock-sdk"]);
});
