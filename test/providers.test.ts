import { createServer } from "node:http";
import { loadAdmissionPolicy, loadProviders } from "@tercet/config";
import { Claude, Conversation, TooLongError } from "@tercet/model";
import { modelForSummary, modelsOf, priceOf } from "@tercet/run";
import { startScriptedModel } from "@tercet/scripted-model";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { AWS_KEYS, startBedrock, startFoundry, startLocalServer, startVertex } from "./support/clouds.ts";
import { freePort, listen } from "./support/files.ts";
import { startProxy } from "./support/proxy.ts";

const ANSWER = { answer: { n: 1 } };
const SCHEMA = {
  type: "object",
  properties: { n: { type: "number" } },
  required: ["n"],
  additionalProperties: false,
};
const TOOLS = [{ name: "count", description: "Counts.", input_schema: { type: "object" } }];
const FIRST_PARTY_ENV = {
  ANTHROPIC_API_KEY: "first-party-key",
  ANTHROPIC_CUSTOM_HEADERS: "X-Gateway-Key: first-party-header",
  ANTHROPIC_BASE_URL: "http://127.0.0.1:1",
};

const configOf = (sections) => ({ path: "tercet.yaml", folder: ".", sections });

const closing = (server) => {
  onTestFinished(() => server.close());
  return server;
};

async function modelReplying(...replies) {
  const model = await startScriptedModel(() => replies[model.requests.length - 1] ?? replies.at(-1));
  return closing(model);
}

const LONG_ENOUGH_TO_CACHE = "Count. ".repeat(1_000);

/** Gives a function that holds a whole conversation with the provider, through one process's client. */
function askingOf(provider, env = {}) {
  for (const [name, value] of Object.entries({ ...FIRST_PARTY_ENV, ...env })) vi.stubEnv(name, value);
  const claude = new Claude(loadProviders(configOf({ providers: { it: provider } }), process.env));
  const ask = async (choice = {}, { signal = new AbortController().signal, entries = [] } = {}) => {
    const journal = {
      entries,
      append: async (...added) => void entries.push(...added),
      stage: (entry) => entries.push(entry),
    };
    const meter = { timeAllowedForNextCall: () => Infinity };
    const model = { model: "claude-sonnet-5-6", provider: "it", ...choice };
    const conversation = Conversation.open(
      { model, system: LONG_ENOUGH_TO_CACHE, text: "Go", tools: TOOLS, answer_schema: SCHEMA },
      {
        model: claude,
        journal,
        meter,
        slot: { moveTo: async () => {}, watchForHoldUp: (_test, action) => action },
        log: { warn() {} },
        signal,
      },
    );
    for (;;) {
      await conversation.runTurn();
      for (const { call_id } of conversation.openCalls)
        entries.push({ type: "tool_result", call_id, ok: true, text: "1" });
      const ending = await conversation.finishOrSendCorrection((value) => ({ ok: true, value }), {
        turns: 8,
        failure: "turns",
      });
      if (ending) return ending.answer ?? ending.failure;
    }
  };
  return Object.assign(ask, { claude });
}

const bedrockAt = (base_url, more) => ({ type: "bedrock", region: "eu-central-1", base_url, ...more });
const vertexAt = (url) => ({
  type: "vertex",
  region: "europe-west1",
  project: "shop",
  base_url: `${url}/v1`,
});
const DEPLOYMENTS = { "prod-sonnet": "claude-sonnet-5-6" };
const foundryAt = (url, more) => ({
  type: "foundry",
  base_url: `${url}/anthropic`,
  models: { "claude-sonnet-5-6": { id: "prod-sonnet" } },
  ...more,
});

const WAYS_IN = {
  "Bedrock with keys": [startBedrock, ({ url }) => [bedrockAt(url), AWS_KEYS]],
  "Bedrock with an API key": [
    startBedrock,
    ({ url }) => [bedrockAt(url), { AWS_BEARER_TOKEN_BEDROCK: "bedrock-api-key" }],
  ],
  "Bedrock with a web identity": [startBedrock, (cloud) => [bedrockAt(cloud.url), cloud.webIdentityEnv()]],
  Vertex: [startVertex, (cloud) => [vertexAt(cloud.url), cloud.credentialsEnv()]],
  "Foundry with a key": [
    (model) => startFoundry(model, DEPLOYMENTS),
    ({ url }) => [foundryAt(url, { api_key: "foundry-api-key" })],
  ],
  "Foundry with Entra": [
    (model) => startFoundry(model, DEPLOYMENTS),
    (cloud) => [foundryAt(cloud.url), cloud.identityEnv],
  ],
  "a local server": [
    startLocalServer,
    ({ url }) => [{ type: "anthropic", base_url: url, structured_output: "prompt" }],
  ],
};

async function wayIn(name, ...replies) {
  const [start, settingsFor] = WAYS_IN[name];
  const model = await modelReplying(...replies);
  const cloud = closing(await start(model));
  return { model, cloud, ask: askingOf(...settingsFor(cloud)) };
}

test.each(Object.keys(WAYS_IN))(
  "%s holds a cached conversation, and gets no first-party secret",
  async (name) => {
    const { model, cloud, ask } = await wayIn(name, { calls: [{ tool: "count", arguments: {} }] }, ANSWER);
    const entries = [];
    expect(await ask({}, { entries })).toEqual({ n: 1 });
    const [first, second] = entries.filter(({ type }) => type === "turn");
    expect(second.usage.cache_read_tokens).toBe(first.usage.input_tokens);
    expect(model.refusals).toEqual([]);
    expect(JSON.stringify(cloud.received)).not.toContain("first-party");
  },
);

describe.each(["Bedrock with a web identity", "Vertex"])("the token of %s", (name) => {
  test("is kept between calls, and is renewed when it is refused", async () => {
    const { cloud, ask } = await wayIn(name, ANSWER);
    expect([await ask(), await ask(), cloud.tokens]).toEqual([{ n: 1 }, { n: 1 }, ["token-1"]]);
    cloud.revoked.add("token-1");
    expect([await ask(), cloud.tokens]).toEqual([{ n: 1 }, ["token-1", "token-2"]]);
  });

  test("is renewed only once", async () => {
    const { cloud, ask } = await wayIn(name, ANSWER);
    cloud.accepts = () => false;
    await expect(ask()).rejects.toThrow(/^The provider it answered 40[13]: [^{]* \(check /);
    expect(cloud.tokens).toHaveLength(2);
  });
});

test("the token of a first-party federated identity is renewed when it is refused", async () => {
  const model = await modelReplying(ANSWER);
  const seen = [];
  const server = closing(
    createServer(async (request, response) => {
      if (request.url.includes("/oauth/token")) {
        seen.push("exchange");
        return response.end(
          JSON.stringify({ access_token: `token-${seen.length}`, token_type: "Bearer", expires_in: 3600 }),
        );
      }
      if (request.method === "GET") return response.writeHead(404).end();
      seen.push(request.headers.authorization);
      if (request.headers.authorization === "Bearer token-1") return response.writeHead(401).end();
      const init = {
        method: "POST",
        headers: { "x-api-key": "k", "anthropic-version": "1" },
        body: request,
        duplex: "half",
      };
      response.end(await (await fetch(`${model.url}/v1/messages`, init)).text());
    }),
  );
  const ask = askingOf(
    { type: "anthropic" },
    {
      ANTHROPIC_API_KEY: "",
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${await listen(server)}`,
      ANTHROPIC_FEDERATION_RULE_ID: "rule",
      ANTHROPIC_ORGANIZATION_ID: "organization",
      ANTHROPIC_IDENTITY_TOKEN: "dummy",
    },
  );
  expect(await ask()).toEqual({ n: 1 });
  expect(seen).toEqual(["exchange", "Bearer token-1", "exchange", "Bearer token-3"]);
});

test("Bedrock's throttling is waited out, as a status and inside its stream", async () => {
  const { ask, model } = await wayIn(
    "Bedrock with keys",
    { status: 429 },
    { ...ANSWER, interrupt: "overloaded", interrupt_after: 0 },
    ANSWER,
  );
  expect([await ask(), model.requests.length]).toEqual([{ n: 1 }, 3]);
});

test.each([
  ["Bedrock with keys", "answered 400: Bad field. Request id: aws-request-1"],
  ["Foundry with a key", "answered 400: Bad field. Request id: azure-request-1"],
  ["Vertex", "answered 400: Bad field."],
])("an error of %s is read in that provider's form", async (name, message) => {
  const { ask } = await wayIn(name, { status: 400, message: "Bad field." });
  await expect(ask()).rejects.toMatchObject({ message: `The provider it ${message}` });
});

test("an overlong prompt is recognised behind a cloud, which has no Models API", async () => {
  const { ask } = await wayIn("Bedrock with keys", {
    status: 400,
    message: "Input is too long for requested model.",
  });
  await expect(ask()).rejects.toBeInstanceOf(TooLongError);
});

test.each([
  ["eu-west-3", {}, "claude-sonnet-5-6", "eu.anthropic.claude-sonnet-5-6"],
  ["us-gov-west-1", {}, "claude-sonnet-5-6", "us-gov.anthropic.claude-sonnet-5-6"],
  ["ap-south-1", {}, "claude-sonnet-5-6", "anthropic.claude-sonnet-5-6"],
  ["ap-south-1", { inference_profile: "global" }, "claude-sonnet-5-6", "global.anthropic.claude-sonnet-5-6"],
  ["eu-west-3", {}, "global.anthropic.claude-opus-5-6", "global.anthropic.claude-opus-5-6"],
])("on Bedrock in %s with %j, %s is %s", async (region, more, model, id) => {
  const { claude } = askingOf(bedrockAt("http://127.0.0.1:1", { region, ...more }), AWS_KEYS);
  expect((await claude.endpoints.load({ provider: "it" })).idOf(model)).toBe(id);
});

test.each([
  [
    "Bedrock",
    bedrockAt("http://127.0.0.1:1"),
    {
      AWS_WEB_IDENTITY_TOKEN_FILE: "absent",
      AWS_ROLE_ARN: "dummy",
      AWS_ENDPOINT_URL_STS: "http://127.0.0.1:1",
    },
    "AWS credentials",
  ],
  [
    "Vertex",
    vertexAt("http://127.0.0.1:1"),
    { GOOGLE_APPLICATION_CREDENTIALS: "absent.json" },
    "GOOGLE_APPLICATION_CREDENTIALS",
  ],
  [
    "Foundry",
    foundryAt("http://127.0.0.1:1"),
    { AZURE_TOKEN_CREDENTIALS: "EnvironmentCredential" },
    "ANTHROPIC_FOUNDRY_API_KEY",
  ],
])(
  "credentials for %s that never worked are a mistake, and are not waited for",
  async (_name, provider, env, advice) => {
    await expect(askingOf(provider, env)()).rejects.toThrow(
      new RegExp(`has no usable credentials.*\\(check .*${advice}`),
    );
  },
);

test.each([
  [{ type: "bedrock", base_url: "http://127.0.0.1:1" }, {}, "it needs a region"],
  [{ type: "vertex", region: "global", base_url: "http://127.0.0.1:1" }, {}, "it needs a project"],
  [
    { type: "anthropic", base_url: "http://127.0.0.1:1", api_key: `\${ABSENT}` },
    {},
    "needs the environment variable ABSENT",
  ],
  [{ type: "anthropic" }, { provider: "other" }, "The provider other is not in this service's config"],
])("%j, asked for as %j, says what it lacks", async (provider, choice, message) => {
  await expect(askingOf(provider)(choice)).rejects.toThrow(message);
});

test("a key in the config goes to the first-party API, and never to the environment's gateway", async () => {
  const { claude } = askingOf({ type: "anthropic", api_key: "its-own-key" });
  expect((await claude.endpoints.load({ provider: "it" })).client.sdk.baseURL).toBe(
    "https://api.anthropic.com",
  );
});

test("a gateway gets its own headers alone, and its error does not repeat them", async () => {
  const gateway = closing(
    await startLocalServer(await modelReplying({ status: 403, message: "gateway-secret is barred" })),
  );
  const ask = askingOf(
    { type: "anthropic", base_url: gateway.url, headers: { "x-api-key": `\${KEY}` } },
    { KEY: "gateway-secret" },
  );
  await expect(ask()).rejects.toThrow("403: [secret] is barred");
  expect(gateway.received.at(-1).headers).toMatchObject({ "x-api-key": "gateway-secret" });
  expect(gateway.received.at(-1).headers).not.toHaveProperty("authorization");
});

test("a server that drops the schema is named as the likely cause", async () => {
  const server = closing(await startLocalServer(await modelReplying(ANSWER)));
  expect(await askingOf({ type: "anthropic", base_url: server.url })()).toContain(
    "set structured_output: prompt",
  );
});

describe("output room", () => {
  const TRUNCATED = { text: "{", stop_reason: "max_tokens" };

  test.each([
    ["doubles for a current Claude", "claude-sonnet-5-6", {}, {}, [64_000, 128_000, 128_000]],
    ["stays for a model that nothing is known of", "qwen", {}, {}, [64_000, 64_000, 64_000]],
    ["stops at the model's maximum", "qwen", { max_output_tokens: 100_000 }, {}, [64_000, 100_000, 100_000]],
    ["starts within the model's maximum", "qwen", { max_output_tokens: 8_000 }, {}, [8_000, 8_000, 8_000]],
    [
      "leaves half of a small window for the prompt",
      "qwen",
      { context_window: 32_000 },
      {},
      [16_000, 16_000, 16_000],
    ],
    ["is what the role sets", "claude-sonnet-5-6", {}, { max_output_tokens: 9_000 }, [9_000, 9_000, 9_000]],
  ])("%s", async (_name, name, limits, role, expected) => {
    const model = await modelReplying(TRUNCATED, TRUNCATED, ANSWER);
    const { url } = closing(await startLocalServer(model));
    const ask = askingOf({
      type: "anthropic",
      base_url: url,
      structured_output: "prompt",
      models: { [name]: limits },
    });
    expect(await ask({ model: name, ...role })).toEqual({ n: 1 });
    expect(model.requests.map(({ max_tokens }) => max_tokens)).toEqual(expected);
    // The model is told to write less only when it can be given no more room.
    expect(JSON.stringify(model.requests[1].messages).includes("write less")).toBe(
      expected[0] === expected[1],
    );
  });

  test("that was raised is kept by the worker that takes over", async () => {
    const model = await modelReplying(TRUNCATED, { status: 400 }, ANSWER);
    const [provider, entries] = [{ type: "anthropic", base_url: model.url }, []];
    await expect(askingOf(provider)({}, { entries })).rejects.toThrow("400");
    expect(await askingOf(provider)({}, { entries })).toEqual({ n: 1 });
    expect(model.requests.at(-1).max_tokens).toBe(128_000);
  });
});

test("a window in the config wins over the Models API's", async () => {
  const { url } = await modelReplying(ANSWER);
  const { claude } = askingOf({
    type: "anthropic",
    base_url: url,
    models: { "claude-opus-5-6": { context_window: 50_000 } },
  });
  const windowOf = (model) =>
    claude.fetchContextWindow({ model, provider: "it" }, new AbortController().signal);
  expect(await Promise.all(["claude-opus-5-6", "claude-sonnet-5-6", "other"].map(windowOf))).toEqual([
    50_000, 1_000_000, 200_000,
  ]);
});

describe("behind a proxy", () => {
  const ADDRESS = "https://cloud.example.test";

  test.each([
    [
      "the first-party SDK",
      async (model) => ({ port: new URL(model.url).port }),
      () => [{ type: "anthropic" }, { ANTHROPIC_BASE_URL: ADDRESS }],
    ],
    ["Bedrock and STS", startBedrock, (cloud) => [bedrockAt(ADDRESS), cloud.webIdentityEnv(ADDRESS)]],
    [
      "Vertex and its token service",
      startVertex,
      (cloud) => [
        vertexAt(ADDRESS),
        { ...cloud.credentialsEnv({ impersonateAt: ADDRESS }), NO_PROXY: "127.0.0.1" },
      ],
    ],
    [
      "Foundry",
      (model) => startFoundry(model, DEPLOYMENTS),
      () => [foundryAt(ADDRESS, { api_key: "foundry-api-key" })],
    ],
  ])("%s can be reached", async (_name, start, settingsFor) => {
    const cloud = await start(await modelReplying(ANSWER));
    onTestFinished(() => cloud.close?.());
    const proxy = closing(await startProxy({ hosts: { "cloud.example.test": Number(cloud.port) } }));
    const [provider, env] = settingsFor(cloud);
    expect(await askingOf(provider, { ...proxy.env, ...env })()).toEqual({ n: 1 });
    expect(proxy.requests).toContain("CONNECT cloud.example.test:443 200");
  });
});

test("an endpoint that has never answered is reported with advice, and is used once it is up", async () => {
  const port = await freePort();
  const ask = askingOf({ type: "anthropic", base_url: `http://127.0.0.1:${port}` });
  const waitingFor = async () => (await ask.claude.status()).waiting_for_model ?? "";
  const asked = ask();
  await expect
    .poll(waitingFor)
    .toMatch(/is out of reach.*refused.*never answered.*providers\.it.*tercet doctor/);
  const model = await startScriptedModel(() => ANSWER, { port });
  expect(await asked).toEqual({ n: 1 });

  await model.close();
  const stop = new AbortController();
  const askedAgain = ask({}, { signal: stop.signal }).catch(() => "stopped");
  await expect.poll(waitingFor).toContain("is out of reach");
  expect(await waitingFor()).not.toContain("never answered");
  stop.abort();
  await askedAgain;
});

describe("the config", () => {
  const load = (sections) => loadAdmissionPolicy(configOf(sections));
  const providers = {
    eu: { type: "bedrock", region: "eu-west-1", api_key: `\${NOT_SET_FOR_THE_ORCHESTRATOR}` },
  };

  test("keeps a specialist, a last attempt and a summary at the executor's provider", () => {
    const executor = { provider: "eu", last_attempt: { model: "claude-opus-5-6" } };
    const specialists = { reader: { description: "Reads", model: "claude-fable-5-2" } };
    const blueprint = {
      planning: "none",
      judging: "checks",
      executor,
      specialists,
      context: { summary_model: "claude-haiku-5-5" },
    };
    const models = modelsOf(
      load({ providers, blueprints: { default: blueprint } }).blueprints.get("default"),
    );
    expect(models.map(({ provider }) => provider)).toEqual(["eu", "eu", "eu", "eu"]);
  });

  test.each([
    [{ model: "claude-sonnet-5-6" }, "low"],
    [{ model: "qwen3", effort: "high" }, "low"],
    [{ model: "qwen3" }, undefined],
  ])("asks %j for a summary with the effort %s", (executor, effort) => {
    expect(modelForSummary(executor, {}).effort).toBe(effort);
  });

  test("prices a model by its provider first, and by its name without Bedrock's prefix last", () => {
    const price = { input: 3, output: 11 };
    const { prices } = load({
      providers: { eu: { ...providers.eu, models: { "claude-sonnet-5-6": { price } } } },
    });
    expect(priceOf({ model: "claude-sonnet-5-6", provider: "eu" }, prices)).toEqual(price);
    expect(priceOf({ model: "claude-sonnet-5-6" }, prices)).toEqual({ input: 2, output: 10 });
    expect(priceOf({ model: "eu.anthropic.claude-opus-5-6", provider: "eu" }, prices)).toEqual({
      input: 4,
      output: 20,
    });
  });

  test.each([
    [
      { providers, blueprints: { default: { critic: { provider: "ue" } } } },
      /names the provider ue.*default, eu/,
    ],
    [{ providers: { eu: { type: "bedrok" } } }, /providers\.eu\.type/],
    [{ providers: { eu: { type: "bedrock", regoin: "eu-west-1" } } }, /regoin/],
    [{ providers: { eu: { type: "bedrock", region: "evil.test/" } } }, /region.*only letters/],
    [{ providers: { own: { type: "anthropic", base_url: "localhost:8080" } } }, /base_url.*http/],
    [
      { providers: { own: { type: "anthropic", base_url: "https://me:secret@gateway.test" } } },
      /must not hold a user/,
    ],
  ])("refuses %j", (sections, message) => {
    expect(() => load(sections)).toThrow(message);
  });
});
