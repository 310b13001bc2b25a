// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the config's own syntax for variables
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../test/support/files.ts";
import { loadConfig } from "./config-file.ts";
import { loadOrchestratorConfig } from "./sections/orchestrator-config.ts";
import { loadToolConfig } from "./sections/tool-config.ts";

const load = (text, more) =>
  loadConfig({ TERCET_CONFIG: join(folderWith({ "t.yaml": text, ...more }), "t.yaml") });

const blueprintsIn = (config) => loadOrchestratorConfig(config, {}).blueprints;

test("an empty file gives the default blueprint", () => {
  expect(blueprintsIn(load("# nothing\n")).get("default")).toMatchObject({
    planner: { model: "claude-opus-5-6" },
    on_exhausted: "human",
    limits: { max_attempts: 3, max_replans: 3, max_parallel_steps: 8, max_cost_usd: 20 },
  });
});

test("a blueprint may be a file beside the config", () => {
  const blueprints = blueprintsIn(
    load("blueprints: { strict: s.yaml }", { "s.yaml": "limits: { max_attempts: 1 }" }),
  );
  expect(blueprints.get("strict").limits).toMatchObject({ max_attempts: 1, max_replans: 3 });
});

test("variables are expanded, and paths start from the config's folder", () => {
  const config = load({
    mcpServers: {
      local: { command: "./bin/s", args: ["${A}", "${B:-fallback}"] },
      remote: { url: "https://crm.example/mcp", headers: { Authorization: "Bearer ${A}" } },
    },
    tools: { "local__*": { timeout: "2m" } },
  });
  expect(loadToolConfig(config, { A: "a$&" })).toEqual({
    servers: {
      local: {
        command: join(config.folder, "bin/s"),
        args: ["a$&", "fallback"],
        env: {},
        cwd: config.folder,
      },
      remote: { url: "https://crm.example/mcp", headers: { Authorization: "Bearer a$&" } },
    },
    secrets: new Map(),
    warnings: [],
    rules: { "local__*": { timeout: 120_000 } },
  });
});

test("the orchestrator's part can be read without the executor's secrets", () => {
  const config = load({ mcpServers: { s: { command: "s", env: { KEY: "${KEY}" } } } });
  expect([...blueprintsIn(config).keys()]).toContain("default");
  expect(() => loadToolConfig(config, {})).toThrow(
    "mcpServers.s.env.KEY needs the environment variable KEY; set it",
  );
});

test.each([
  ["mcpservers: {}", 'has no field "mcpservers"; its fields are: mcpServers'],
  ["mcpServers: [a]", "mcpServers must be an object"],
  ["mcpServers: { ' ': { command: x } }", "is not a valid name"],
  ["mcpServers: { s: { args: [] } }", "mcpServers.s.command is required"],
  ["mcpServers: { s: { command: x, args: y } }", "mcpServers.s.args must be a list"],
  ["mcpServers: { s: { url: crm } }", "mcpServers.s.url must be an http or https address"],
  [
    "mcpServers: { s: { url: 'https://h.example', headers: { K: abc… } } }",
    "s.headers.K has a line break, or",
  ],
  ["providers: { p: { type: anthropic, headers: { K: abc… } } }", "p.headers.K has a line break, or"],
  ["tools: { t: { identity_window: 30 } }", "tools.t.identity_window must be run, or a time with a unit"],
  ["tools: { t: { on_error: retry } }", "tools.t.on_error must be one of: in_doubt, not_made"],
  ["tools: { t: { confirm: { call: { tool: r } } } }", "tools.t.confirm.made_if is required"],
  [
    "tools: { t: { confirm: { call: { tool: r, arguments: { id: { $from: /input/id } } }, made_if: { type: contains_text, expected: x } } } }",
    "tools.t.confirm.call.arguments may point only into the write's own arguments",
  ],
  [
    'tools: { t: { confirm: { call: { tool: r }, made_if: { type: matches_regex, expected: "(" } } } }',
    "tools.t.confirm.made_if.expected is not valid",
  ],
  ["tools: { t: { timeout: 30 } }", "tools.t.timeout must be a time with a unit"],
  ["tools: { t: { approval: no } }", "tools.t.approval must be always, never, or tests"],
  ["tools: { t: { approval: { n: { over: 1 } } } }", 'tools.t.approval.n has no field "over"'],
  ["tools: { t: { approval: {} } }", "needs an argument"],
  ["tools: { t: { approval: { n: { matches: '(' } } } }", "must be a regular expression"],
  ["prices: { m: { input: 1 } }", "prices.m.output is required"],
  ["blueprints: { b: { critic: { model: m }, limits: { max_cost_usd: 1 } } }", "m, which has no known price"],
  ["webhooks: { w: { url: 'https://h.example' } }", "webhooks.w.secret is required"],
  ["webhooks: { w: { url: 'https://h.example', secret: short } }", "at least 16 characters"],
  ["webhooks: { w: { url: 'https://h.example', secret: long-enough-to-sign } }", "secret must be base64"],
  ["webhooks: { w: { url: 'https://h.example', secret: supersecretwebhook } }", "secret must be base64"],
  ["webhooks: { w: { url: 'https://h.example', secret: whsec_abcdabcdabcd-_ab } }", "+ for - and / for _"],
  ["webhooks: { w: { url: 'https://u:p@h.example', secret: long-enough-to-sign } }", "must not hold a user"],
  [
    "blueprints: { default: { limits: { max_attemps: 1 } } }",
    'blueprints.default.limits has no field "max_attemps"',
  ],
  ["retention: 30", "retention must be a time with a unit"],
  ["blueprints: { default: gone.yaml }", "gone.yaml: there is no such file"],
])("%s is refused", (text, problem) => {
  const readAll = () => [loadOrchestratorConfig(load(text), {}), loadToolConfig(load(text), {})];
  expect(readAll).toThrow(problem);
});
