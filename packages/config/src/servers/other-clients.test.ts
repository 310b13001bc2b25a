// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the clients' own syntax for variables
import { realpathSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { loadConfig } from "../config-file.ts";
import { loadSecrets, unresolvedVariablesOf } from "../secrets/find-secrets.ts";
import { loadAdmissionPolicy, loadOrchestratorConfig } from "../sections/orchestrator-config.ts";
import { loadToolConfig, loadToolServer } from "../sections/tool-config.ts";
import { parseWorkspaceSettings } from "../sections/workspace-config.ts";
import { readWrittenServers } from "./server-entries.ts";
import { serverNameOf } from "./server-names.ts";

const ADDRESS = "https://crm.example/mcp";
const ENV = { HOME: "/home/ada", CRM_TOKEN: "crm-7f3a9c1e5b2d" };

/** The first file is the config. */
function open(files, env = ENV) {
  const folder = realpathSync(folderWith(files));
  const config = loadConfig({ TERCET_CONFIG: join(folder, Object.keys(files)[0]) });
  return { folder, config, load: () => loadToolConfig(config, env) };
}
const load = (files, env) => open(files, env).load();
const naming = (path, content, more) => ({ "tercet.yaml": { mcpFiles: [path], ...more }, [path]: content });
const local = (folder, more) => ({ command: "npx", args: [], env: {}, cwd: folder, ...more });
const crm = { url: ADDRESS, headers: { Authorization: `Bearer ${ENV.CRM_TOKEN}` } };

const CLIENTS = [
  [
    "claude_desktop_config.json",
    {
      mcpServers: { "Team Notes": { command: "npx" } },
      preferences: { sidebarMode: "chat" },
      futureSetting: 1,
    },
    (folder) => ({ Team_Notes: local(folder) }),
  ],
  [
    ".mcp.json",
    {
      mcpServers: {
        crm: { type: "http", url: ADDRESS, headers: { Authorization: "Bearer ${CRM_TOKEN}" } },
        db: { type: "stdio", command: "npx", args: ["${CLAUDE_PROJECT_DIR:-.}", "${MODE:-fast}"] },
      },
    },
    (folder) => ({
      crm: { type: "http", ...crm },
      db: local(folder, { type: "stdio", args: [folder, "fast"] }),
    }),
  ],
  [
    ".cursor/mcp.json",
    {
      mcpServers: {
        crm: { url: ADDRESS, headers: { Authorization: "Bearer ${env:CRM_TOKEN}" }, env: {} },
        db: { command: "npx -y @acme/db", args: ["${userHome}${/}${workspaceFolderBasename}"] },
      },
    },
    (folder) => ({ crm, db: local(folder, { args: ["-y", "@acme/db", `/home/ada/${basename(folder)}`] }) }),
  ],
  [
    ".vscode/mcp.json",
    `{ // A comment
      "inputs": [{ "id": "region", "type": "promptString", "default": "eu" },],
      "servers": { /* another */
        "com.example/db": { "command": "npx", "args": ["\${workspaceFolder}", "\${input:region}", "a//b",], "gallery": true,
          "env": { "PORT": 5432, "VERSION": 2.10, "ID": 12345678901234567890, "GONE": null }, "dev": { "watch": "*" } },
      },
    }`,
    (folder) => ({
      com_example_db: local(folder, {
        args: [folder, "eu", "a//b"],
        env: { PORT: "5432", VERSION: "2.10", ID: "12345678901234567890" },
      }),
    }),
  ],
  [
    ".vscode/settings.json",
    { "editor.tabSize": 2, "[go]": {}, mcp: { inputs: [], servers: { db: { command: "npx" } } } },
    (folder) => ({ db: local(folder) }),
  ],
  [
    "cline_mcp_settings.json",
    {
      mcpServers: {
        db: { command: "npx", transportType: "stdio", disabled: false, autoApprove: [], timeout: 60 },
        off: { command: "npx", disabled: true, env: { KEY: "${env:UNSET}" } },
        crm: { type: "streamableHttp", url: ADDRESS },
        nested: { transport: { type: "sse", url: ADDRESS }, oauth: { tokens: { access_token: "theirs" } } },
      },
    },
    (folder) => ({
      db: local(folder, { type: "stdio" }),
      crm: { type: "http", url: ADDRESS, headers: {} },
      nested: { type: "sse", url: ADDRESS, headers: {} },
    }),
  ],
];

test.each(CLIENTS)(
  "%s loads as the config, and as a file that the config names",
  (path, content, serversIn) => {
    for (const files of [{ [path]: content }, naming(path, content)]) {
      const { folder, load } = open(files);
      expect(load()).toMatchObject({ warnings: [] });
      expect(load().servers).toEqual(serversIn(folder));
    }
  },
);

test("an entry can be pasted into tercet.yaml, where a number keeps its digits", () => {
  const { folder, load } = open({
    "tercet.yaml": `mcpServers:
      my db: { command: npx, args: [8080, "\${workspaceFolder}"], env: { V: 2.10, ZIP: 01234, ON: true }, alwaysAllow: [] }
      crm: { type: streamableHttp, url: "${ADDRESS}", headers: { Authorization: "Bearer \${env:CRM_TOKEN}" } }`,
  });
  expect(load().servers).toEqual({
    my_db: local(folder, { args: ["8080", folder], env: { V: "2.10", ZIP: "01234", ON: "true" } }),
    crm: { type: "http", ...crm },
  });
});

test("Claude Code's own file gives the user's servers and those of this project", () => {
  const { folder, load } = open({
    "tercet.yaml": { mcpFiles: "home/.claude.json" },
    "home/.claude.json": {},
  });
  const server = (word) => ({ command: "npx", args: [word] });
  const projects = {
    [folder]: { mcpServers: { both: server("project") }, disabledMcpServers: ["off"], allowedTools: ["*"] },
    "/another": { mcpServers: { other: server("other") } },
  };
  const mcpServers = { user: server("user"), both: server("user"), off: server("off") };
  writeFileSync(
    join(folder, "home/.claude.json"),
    JSON.stringify({ hooks: {}, tipsHistory: {}, mcpServers, projects }),
  );
  expect(load().servers).toEqual({
    user: local(folder, { args: ["user"] }),
    both: local(folder, { args: ["project"] }),
  });
});

test.each([
  [{ oauth: { clientId: "id", clientSecret: "${CRM_TOKEN}", scopes: "read write", callbackPort: 8080 } }],
  [{ auth: { CLIENT_ID: "id", CLIENT_SECRET: "${env:CRM_TOKEN}", scopes: ["read", "write"] } }],
])("%j becomes Tercet's oauth", (keys) => {
  const { servers, secrets } = load({ "mcp.json": { mcpServers: { crm: { url: ADDRESS, ...keys } } } });
  expect(servers.crm.oauth).toMatchObject({
    client_id: "id",
    client_secret: ENV.CRM_TOKEN,
    scopes: ["read", "write"],
  });
  expect([...secrets.keys()]).toEqual([ENV.CRM_TOKEN]);
});

test("an input comes from a variable, and a password stays secret whatever its name", () => {
  const files = naming(".vscode/mcp.json", {
    inputs: [{ id: "db-login", password: true }],
    servers: { db: { command: "npx", args: ["${input:db-login}"] } },
  });
  expect(() => load(files)).toThrow(
    "servers.db.args[0] needs the environment variable TERCET_INPUT_DB_LOGIN",
  );
  const { servers, secrets } = load(files, { TERCET_INPUT_DB_LOGIN: "k7Qx9z" });
  expect(servers.db.args).toEqual(["k7Qx9z"]);
  expect([...secrets.keys()]).toEqual(["k7Qx9z"]);
});

test("an envFile gives variables, and its secrets are hidden like the file itself", () => {
  const { folder, config, load } = open({
    ...naming(".vscode/mcp.json", {
      servers: { db: { command: "npx", envFile: "${workspaceFolder}/.env", env: { MODE: "mine" } } },
    }),
    ".env":
      "# Local\nMODE=theirs\nexport API_KEY='a${b}c-91'\nSK=sk_4eC39HqLyjWDarjtT1\nSITE=http://localhost:3000\n",
  });
  const { servers, secrets } = load();
  expect(servers.db.env).toMatchObject({ MODE: "mine", API_KEY: "a${b}c-91", SITE: "http://localhost:3000" });
  expect(Object.fromEntries(secrets)).toEqual({ "a${b}c-91": "API_KEY", sk_4eC39HqLyjWDarjtT1: "SK" });
  expect(parseWorkspaceSettings(config, ENV).hidden).toEqual(
    expect.arrayContaining([join(folder, ".vscode/mcp.json"), join(folder, ".env")]),
  );
});

test.each([
  "${config:crm.token}",
  "${command:pick}",
  "${env:A-B}",
  "${{ secrets.A }}",
  "${env:CRM_TOKEN",
  "${file}",
  "${CRM_TOKEN",
  "${A${CRM_TOKEN}}",
])("%s is refused, and never sent", (token) => {
  const servers = { crm: { url: ADDRESS, headers: { Authorization: `Bearer ${token}` } } };
  expect(() => load({ "mcp.json": { servers } })).toThrow(/servers.crm.headers.Authorization .*variable/);
});

test("${$} gives a dollar sign", () => {
  const { servers } = load({
    "tercet.yaml": { mcpServers: { s: { command: "sh", args: ["${$}{file%.*}"] } } },
  });
  expect(servers.s.args).toEqual(["${file%.*}"]);
});

test("an auto-approve list makes no rule, and a timeout gives way to the config's rules", () => {
  const db = { command: "npx", autoApprove: ["drop"], timeout: 300 };
  const { rules, warnings } = load(
    naming("mcp.json", { mcpServers: { db } }, { tools: { "*": { timeout: "5s" } } }),
  );
  expect(Object.entries(rules)).toEqual([
    ["db__?*", { timeout: 300_000 }],
    ["*", { timeout: 5_000 }],
  ]);
  expect(warnings).toEqual([expect.stringContaining("db has autoApprove, which lifts no gate")]);
  expect(
    load({ ".mcp.json": { mcpServers: { db: { ...db, timeout: 3000 } } } }).rules["db__?*"].timeout,
  ).toBe(3000);
});

test("a server that Tercet cannot run as its client would is set aside, and the others load", () => {
  const servers = {
    boxed: { command: "npx", sandboxEnabled: true },
    helped: { url: ADDRESS, headersHelper: "./token.sh" },
    plain: { command: "npx", colour: "red" },
  };
  const loaded = load({ "mcp.json": { servers } });
  expect(Object.keys(loaded.servers)).toEqual(["plain"]);
  expect(loaded.warnings.join("\n")).toMatch(/boxed is set aside.*\n.*helped is set aside.*\n.*"colour"/);
});

test("a named file with no servers, and a sign-in setting that Tercet lacks, get a warning", () => {
  expect(load(naming("package.json", { name: "app" })).warnings).toEqual([
    expect.stringContaining("lists no servers"),
  ]);
  const crm = { url: ADDRESS, oauth: { clientId: "id", authServerMetadataUrl: ADDRESS } };
  expect(load({ ".mcp.json": { mcpServers: { crm } } }).warnings).toEqual([
    expect.stringContaining("authServerMetadataUrl"),
  ]);
});

const GATE = { db__drop: { approval: "always" } };
const db = { command: "npx" };

test.each([
  [{ mcpServers: { db }, preferences: {}, tols: GATE }, 'no field "tols"; did you mean tools?'],
  [{ servers: { db }, tool_rules: GATE }, 'no field "tool_rules"; did you mean tools?'],
  [{ servers: { db }, Blueprint: {} }, "did you mean blueprints?"],
  [{ mcpServers: { db }, approvals: { tools: ["db__*"] } }, "did you mean blueprints?"],
  [{ servers: { db: { ...db, timeout: "1m" } } }, "servers.db.timeout must be a number"],
  [{ servers: { db: { type: "http" } } }, "servers.db.url is required"],
  [{ mcp_servers: { db } }, "did you mean mcpServers?"],
  [{ servers: { db: { ...db, disabeld: true } } }, 'servers.db has no field "disabeld"'],
  [{ servers: { db: { ...db, enabled: false } } }, 'no field "enabled"'],
  [{ servers: { db: { ...db, disabled: "true" } } }, "disabled must be true or false"],
  [{ servers: { db: { ...db, approval: "always" } } }, 'no field "approval"'],
  [{ servers: { db: { ...db, tools: GATE } } }, 'no field "tools"'],
  [{ servers: { db: { ...db, disabledTools: ["drop"] } } }, 'no field "disabledTools"'],
  [{ servers: { db: { url: ADDRESS, oauth: { client_secrte: "x" } } } }, 'no field "client_secrte"'],
  [
    { servers: { "a.b": db, "a b": db } },
    /"a.b" in .* and "a b" in .* would both have tools named a_b__<tool>/,
  ],
  ['{ "servers": { "db": {}, \n"db": {} } }', 'line 2 repeats the key "db"'],
  [
    '{ "servers": { "db": { "env": { "KEY": "k7Qx9z"\n "B": 1 } } } }',
    /line 2 has a mistake: comma expected\.$/,
  ],
  ["[".repeat(100_000), "nested too deeply"],
])("mistake %# is refused, as the config and in a named file", (content, problem) => {
  expect(() => load({ "mcp.json": content })).toThrow(problem);
  expect(() => load(naming("mcp.json", content))).toThrow(problem);
});

test.each([
  [{ "tercet.yaml": { mcpServers: { db: { ...db, colour: "red" } } } }, 'no field "colour"'],
  [{ "tercet.json": { mcpServers: { db }, limits: {} } }, 'no field "limits"'],
  [{ "mcp.json": { servers: { db }, tools: GATE, limits: {} } }, 'no field "limits"'],
  [naming("mcp.json", { servers: { db }, tools: GATE }), "tools is not read from a file under mcpFiles"],
  [naming("mcp.json", { servers: { db } }, { mcpServers: { db: { command: "other" } } }), "would both have"],
  [naming("mcp.json", { servers: { "a.b": db } }, { tools: { "a.b*": {} } }), "are named a_b__<tool>"],
  [naming("mcp.json", { servers: { "a.b": db } }, { tools: { "a.b__c": {}, a_b__c: {} } }), "Two rules"],
])("Tercet's own keys stay strict: %j", (files, problem) => {
  expect(() => load(files)).toThrow(problem);
});

test("the config can disable a named file's server or let a value be shown, and a twin counts once", () => {
  const servers = { db: { ...db, env: { PASSWORD: "postgres" } }, off: { command: "${UNSET}" } };
  const { config, load } = open({
    "tercet.yaml": {
      mcpFiles: [".vscode/mcp.json", ".cursor/mcp.json"],
      mcpServers: { db: { not_secret: ["PASSWORD"] }, off: { disabled: true } },
      tools: { off__drop: { approval: "always" } },
    },
    ".vscode/mcp.json": { servers: { ...servers, db: { type: "stdio", ...servers.db } } },
    ".cursor/mcp.json": { mcpServers: servers },
  });
  const loaded = load();
  expect([Object.keys(loaded.servers), loaded.rules, loaded.secrets.size]).toEqual([["db"], {}, 0]);
  expect(() => loadToolServer(config, ENV, "off")).toThrow("it is disabled");
  expect(() => loadToolServer(config, ENV, "bd")).toThrow("Its servers are: db.");
});

test("a disabled server takes no rule away from other tools", () => {
  const off = { ...db, disabled: true };
  const tools = { workspace__shell: { approval: "always" }, "a__*": { approval: "always" } };
  expect(
    load(naming("mcp.json", { servers: { workspace: off, a: off, a__b: db } }, { tools })).rules,
  ).toEqual(tools);
});

test.each([
  ["my_server-2", "my_server-2"],
  ["Team Notes (EU)", "Team_Notes_EU"],
  ["@acme/café", "acme_cafe"],
  ["笔记", /^server_[\da-f]{6}$/],
  ["github.com/modelcontextprotocol/servers/tree/main/src/filesystem", /^main_src_filesystem_[\da-f]{6}$/],
])("the server %s is named %s", (written, name) => {
  expect(serverNameOf(written)).toMatch(typeof name === "string" ? new RegExp(`^${name}$`) : name);
});

test("names that differ only in what is cut stay apart", () => {
  const names = ["笔记", "文件", "db 一", "db 二", `a/${"x".repeat(40)}`, `b/${"x".repeat(40)}`];
  expect(new Set(names.map(serverNameOf)).size).toBe(names.length);
});

test("rules and blueprints may name a server as its file does", () => {
  const patterns = ["com.example/crm__*", "!com.example/crm__drop"];
  const { config, load } = open(
    naming(
      "mcp.json",
      { servers: { "com.example/crm": db, broken: { command: "${UNSET}", disabled: true } } },
      {
        tools: { "com.example/crm__drop": { approval: "always" } },
        blueprints: { default: { tools: patterns, approvals: { tools: patterns } } },
      },
    ),
  );
  expect(load().rules).toEqual({ com_example_crm__drop: { approval: "always" } });
  const tools = ["com_example_crm__*", "!com_example_crm__drop"];
  expect(loadAdmissionPolicy(config).blueprints.get("default")).toMatchObject({
    tools,
    approvals: { tools },
  });
  expect(loadToolServer(config, ENV, "com.example/crm").name).toBe("com_example_crm");
});

test("only the executor needs a named file, and an export says that it lacks the file", () => {
  const { folder, config, load } = open({ "tercet.yaml": { mcpFiles: ["gone.json"] } });
  expect(load).toThrow("gone.json: there is no such file");
  expect(loadOrchestratorConfig(config, ENV).blueprints.has("default")).toBe(true);
  expect(parseWorkspaceSettings(config, ENV).shell).toBeDefined();
  expect(loadSecrets(config, ENV).size).toBe(0);
  expect(unresolvedVariablesOf(config, ENV)).toEqual([`the file ${folder}/gone.json`]);
});

test("a named file's servers count for secrets and for comparing configs", () => {
  const configWith = (token) =>
    open(
      naming("mcp.json", {
        servers: { crm: { url: ADDRESS, headers: { Authorization: token, In: "${cwd}" } } },
      }),
    ).config;
  const config = configWith("${env:CRM_TOKEN}");
  expect([...loadSecrets(config, ENV).keys()]).toEqual([ENV.CRM_TOKEN]);
  expect(unresolvedVariablesOf(config, {})).toEqual(["CRM_TOKEN"]);
  expect(readWrittenServers(config, ENV)).toEqual(readWrittenServers(configWith("${env:CRM_TOKEN}"), {}));
  expect(readWrittenServers(config, ENV)).not.toEqual(readWrittenServers(configWith("${env:OTHER}"), ENV));
});

test.each(["com.example/*", "!com.example/crm*", "*/crm__drop", "{com.example/crm,db}__*"])(
  "a blueprint's %s could match no tool of that server, and is refused",
  (pattern) => {
    const { config } = open({
      "tercet.yaml": { blueprints: { default: { approvals: { tools: [pattern] } } } },
    });
    expect(() => loadAdmissionPolicy(config)).toThrow(`Blueprint default names ${pattern}`);
  },
);

test.each([{ disabled: true }, { not_secret: ["A"] }])(
  "%j for a misspelt server gets a warning",
  (changes) => {
    const files = naming("mcp.json", { servers: { github: db } }, { mcpServers: { gihtub: changes } });
    expect(load(files).warnings).toEqual([expect.stringMatching(/gihtub changes nothing.*: github\.$/)]);
  },
);

test("a client's file with no servers gets a warning when it is the config", () => {
  expect(load({ ".mcp.json": { db } }).warnings).toEqual([expect.stringContaining("lists no servers")]);
});

test("a server that asks for a sandbox, or has the built-in tools' name, does not run or stop the others", () => {
  const loaded = load({ "mcp.json": { servers: { boxed: { ...db, sandbox: true }, workspace: db, db } } });
  expect(Object.keys(loaded.servers)).toEqual(["db"]);
  expect(loaded.warnings.join("\n")).toMatch(/boxed is set aside.*\n.*workspace is set aside/);
});

test("a client's empty values and repeated settings of its own are passed over", () => {
  const entry = JSON.stringify({ ...db, args: null, timeout: null, disabledTools: [], disabled: false });
  const { folder, load } = open({
    ".vscode/settings.json": `{ "editor.tabSize": 2, "editor.tabSize": 4, "[go]": { "a": 1, "a": 2 },
      "mcp": { "servers": { "env": ${entry} } } }`,
  });
  expect(load().servers).toEqual({ env: local(folder) });
});

test("a command line is not split inside a variable", () => {
  const { servers } = load({ "mcp.json": { servers: { db: { command: "npx db ${TITLE:-My notes}" } } } });
  expect(servers.db.args).toEqual(["db", "My notes"]);
});

test("in tercet.yaml, a variable of the environment outranks an editor's of the same name", () => {
  const files = { "tercet.yaml": { mcpServers: { db: { ...db, args: ["${CLAUDE_PROJECT_DIR}"] } } } };
  expect(load(files, { CLAUDE_PROJECT_DIR: "/srv/app" }).servers.db.args).toEqual(["/srv/app"]);
});

test("an argument may name a variable of the server's own env, as the setup of mcp-remote does", () => {
  const remote = {
    command: "npx",
    args: ["Authorization:${AUTH_HEADER}", "${CRM_TOKEN}", "${env:AUTH_HEADER:-none}"],
    env: { AUTH_HEADER: "Bearer k7Qx9z2m", CRM_TOKEN: "${CRM_TOKEN}" },
  };
  const argsOf = (name, env) => load({ [name]: { mcpServers: { remote } } }, env).servers.remote.args;
  const filled = ["Authorization:Bearer k7Qx9z2m", ENV.CRM_TOKEN, "none"];
  expect(argsOf("claude_desktop_config.json", ENV)).toEqual(filled);
  expect(argsOf("tercet.yaml", ENV)).toEqual(filled);
  expect(load({ "mcp.json": { mcpServers: { remote } } }).secrets.has("k7Qx9z2m")).toBe(true);

  const shell = { ...ENV, AUTH_HEADER: "other" };
  expect(argsOf("claude_desktop_config.json", shell)).toEqual([...filled.slice(0, 2), "other"]);
  expect(argsOf("tercet.yaml", shell)[0]).toBe("Authorization:other");
});
