// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the config's own syntax for variables

import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/files.ts";
import { loadSecrets, loadServerSecrets, unresolvedVariablesOf } from "./find-secrets.ts";

const ENV = {
  API_TOKEN: "t0ken!",
  ANY: "a-long-opaque-value",
  REGION: "eu-west-1",
  FOLDER: "/home/someone/notes",
  AWS_KEY: "/K7MDENG/bPxRfiCY",
  GITHUB_PAT: "ghp_123",
};

test.each([
  [{ env: { SHOP_KEY: "literal", MODE: "production-mode" } }, ["literal"]],
  [
    { env: { A: "${API_TOKEN}", B: "${ANY}", C: "${REGION}", D: "${FOLDER}", KEY: "/etc/key.pem" } },
    ["t0ken!", "a-long-opaque-value"],
  ],
  [{ env: { USE_AUTH: "false", MAX_TOKENS: "100000", PROJECT_KEY: "PROJ", PASSWORD: "1234" } }, ["1234"]],
  [{ env: { KEY: "${AWS_KEY}", HEADERS: '{"Authorization": "Bearer ntn_123"}' } }, [ENV.AWS_KEY, "ntn_123"]],
  [{ env: { PGPASSWORD: "postgres", B: "${ANY}" }, not_secret: ["PGPASSWORD", "ANY"] }, []],
  [{ headers: { Authorization: "Bearer abcdef", Accept: "application/json" } }, ["abcdef"]],
  [{ url: "https://h.example/mcp?api_key=abcdef&page=123456" }, ["abcdef"]],
  [
    { args: ["--token", "abcdef", "--api-key=ghijkl", "${ANY}", "postgres://u:p%40ss@h.example/db"] },
    ["abcdef", "ghijkl", "p%40ss", "p@ss"],
  ],
  [
    { args: ["-e", "GITHUB_TOKEN=ghp_456", "--header", "Authorization: Bearer abcdef", "${GITHUB_PAT}"] },
    ["ghp_456", "abcdef", "ghp_123"],
  ],
  [
    { args: ["-e", "DATABASE_URI=postgresql://app:k7Qx9z@db/app", "jdbc:mysql://app:m2Rw8y@db"] },
    ["k7Qx9z", "m2Rw8y"],
  ],
  [{ env: { DB: "mongodb://app:k7Qx9z@db1:27017,db2:27017/app" } }, ["k7Qx9z"]],
  [{ env: { DB: "app:k7Qx9z@tcp(db:3306)/app" }, args: ["--db=app:m2Rw8y@tcp(db)/"] }, ["k7Qx9z", "m2Rw8y"]],
  [{ env: { SITE: '{"at":"http://db:8080","owner":"ada@h.example"}' } }, []],
  [
    { env: { DB: "Server=db;Uid=sa;Pwd=k7Qx9z;", MYSQL_PWD: "m2Rw8y", PWD: "/home/zoë/app" } },
    ["k7Qx9z", "m2Rw8y"],
  ],
  [{ command: "npx server --token ${API_TOKEN} --api-key=abcdef 'my folder'" }, ["t0ken!", "abcdef"]],
  [{ args: ["${DB_PASSWORD:-k7Qx9z}"], env: { SITE: "${SITE:-http://localhost:3000}" } }, ["k7Qx9z"]],
  [{ headers: { Authorization: "Bearer ${UNSET:-}" }, env: { PASSWORD: "token" } }, ["token"]],
])("%j has the secrets %j", (server, secrets) => {
  expect([...loadServerSecrets({ server }, ENV).keys()]).toEqual(secrets);
});

test("webhooks and repositories have secrets too, and a variable that is missing is named", () => {
  const parts = {
    webhooks: { desk: { url: "https://h.example/hook", secret: "a-signing-value-of-ours" } },
    schedules: { night: { workspace: { repository: "https://x:${GITHUB_PAT}@h.example/${REGION}.git" } } },
    mcpServers: { shop: { env: { TOKEN: "${UNSET}", MODE: "${ALSO_UNSET:-fast}" } } },
  };
  expect([...loadSecrets({ folder: ".", sections: parts }, ENV).keys()]).toEqual([
    "a-signing-value-of-ours",
    "ghp_123",
  ]);
  expect(unresolvedVariablesOf({ folder: ".", sections: parts }, ENV)).toEqual(["UNSET"]);
});

test("a variable with a fallback is missed only if it is named as a secret, and one in not_secret never is", () => {
  const env = { A: "${API_KEY:-}", PASSWORD: "${B:-dev}", C: "${ZONE}", HOST: "${D}", AT: "h/${E}" };
  const parts = { mcpServers: { shop: { env, not_secret: ["ZONE", "HOST", "AT"] } } };
  expect(unresolvedVariablesOf({ folder: ".", sections: parts }, {})).toEqual(["API_KEY", "B", "E"]);
});

test("a service's seed and a local stack's token are secrets, though they are in files", () => {
  const [seed, token] = [`SU${"A".repeat(56)}`, "t".repeat(48)];
  const folder = folderWith({
    "stack-secrets/gateway.token": `${token}\n`,
    creds: `--- seed ---\r\n${seed}\r\n`,
  });
  const found = loadServerSecrets({}, { TERCET_DATA_DIR: folder, NATS_CREDS: `${folder}/creds` });
  expect(Object.fromEntries(found)).toEqual({ [seed]: "NATS_CREDS", [token]: "gateway.token" });
});

test("providers and OAuth clients have secrets", () => {
  const sections = {
    providers: {
      gateway: {
        base_url: "https://u:in-the-address@h.example",
        api_key: "the-literal-key",
        headers: { "X-Team": "${ANY}", "X-Region": "${REGION}" },
      },
    },
    mcpServers: {
      crm: { url: "https://h.example", oauth: { client_id: "tercet", client_secret: "s3cr3t" } },
    },
  };
  expect(Object.fromEntries(loadSecrets({ folder: ".", sections }, ENV))).toEqual({
    "in-the-address": "providers.gateway",
    "the-literal-key": "providers.gateway",
    [ENV.ANY]: "providers.gateway",
    s3cr3t: "client_secret",
  });
  expect(unresolvedVariablesOf({ folder: ".", sections }, {})).toEqual([]);
});

test("a service's cloud keys, proxy passwords and secret headers are its own secrets", () => {
  const env = {
    AWS_SESSION_TOKEN: "a-session-of-an-hour",
    https_proxy: "http://me:a+b%40c@proxy.example:3128",
    ALL_PROXY: "me:no-scheme@proxy.example:3128",
    HTTP_PROXY: "http://proxy.example:3128",
    ANTHROPIC_CUSTOM_HEADERS: "X-Team: payments-and-billing\r\nX-Gateway-Auth: Bearer abc:def",
  };
  expect(Object.fromEntries(loadServerSecrets({}, env))).toEqual({
    "a-session-of-an-hour": "AWS_SESSION_TOKEN",
    "a+b%40c": "https_proxy",
    "a+b@c": "https_proxy",
    "no-scheme": "ALL_PROXY",
    "abc:def": "ANTHROPIC_CUSTOM_HEADERS",
  });
});
