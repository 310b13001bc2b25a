// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the config's own syntax for variables
import { expect, test } from "vitest";
import { loadWeakSecretWarnings } from "./find-secrets.ts";
import { Redactor } from "./redaction.ts";
import { loadScrubber } from "./scrubbing.ts";
import { isWeakSecret } from "./weak-secrets.ts";

const redactor = new Redactor(
  new Map([
    ["postgres", "DB"],
    ["1234", "CODE"],
  ]),
);
const configWith = (mcpServers) => ({ folder: ".", sections: { mcpServers } });

test.each(["postgres", "Password", "elasticsearch", "neo4j", "admin123", "test_db", "1234", "12345678"])(
  "%s is weak",
  (value) => expect(isWeakSecret(value)).toBe(true),
);

test.each([
  "k7Qx9z",
  "p@ssw0rd",
  "qzkxwvbnma",
  "abedifogujakelim",
  "83920174",
  "plain-old-words",
  "Summer2026",
])("%s is hidden wherever it stands", (value) =>
  expect(new Redactor(new Map([[value, "KEY"]])).text(`a ${value}.js`)).toBe("a [secret KEY].js"),
);

test.each([
  "postgres.js\nsrc/postgres/index.ts\npostgres",
  'import postgres from "postgres";',
  "image: postgres:16\nPOSTGRES_USER: postgres",
  "postgres://postgres@db/postgres",
  "npm:postgres@3.4 mailto:postgres@example.com team.txt:12:postgres@example.com",
  "mkdir -p postgres",
  "password: postgres.password, secret: postgres-login, token = postgres(url)",
  '{"key": "postgres", "max_tokens": 1234, "bypass": 1234}',
  "Order 1234 passed: 1234",
  "the password postgres asks for",
  'getSecret("postgres"), connect(user, password, "postgres")',
  "mysql -u root -p postgres",
  "secrets:\n  postgres:\n    file: a",
  "POSTGRES_PASSWORD=\npostgres",
  "cat password | postgres --single",
  "PASSWORD_FILE=postgres",
])("%j is left as it is", (text) => {
  expect(redactor.text(text)).toBe(text);
  expect(redactor.locate(Buffer.from(text))).toEqual([]);
  const data = Buffer.from(text);
  expect(redactor.bytes(data)).toBe(data);
});

test.each([
  "postgres://postgres:§@localhost:5432/postgres",
  "redis://:§@cache",
  "postgres%3A%2F%2Fapp%3A§%40db",
  "root:§@tcp(db:3306)/app",
  "PGPASSWORD=§ psql -U postgres",
  "host=db user=postgres password=§ dbname=postgres",
  "Server=db;Pwd=§;",
  "POSTGRES_PASSWORD: §\n",
  "12→  password: '§',",
  String.raw`"{\"password\": \"§\"}"`,
  "'password' => '§'",
  'os.environ["DB_PASS"] = "§"',
  'getenv("DB_PASSWORD", "§")',
  "${DB_PASSWORD:-§}",
  "- name: PGPASSWORD\n  value: §",
  "run --db-password § postgres",
  '["--password",\n  "§"]',
  "mysql -u root -p§ postgres",
  "curl -u postgres:§ http://db",
  "Authorization: Bearer §",
  "<password>§</password>",
  "CREATE USER postgres WITH PASSWORD '§';",
  "The password is §.",
  "machine db login postgres password §\n",
  "localhost:5432:postgres:postgres:§",
  "DB=§",
  'process.env.DB_PASSWORD ?? "§"',
  'os.getenv("DB_PASSWORD") or "§"',
  'password: str = "§"',
  'password = SecretStr("§")',
  'if (password === "§")',
  'source.setPassword("§");',
  'auth=("app", "§")',
  '["PGPASSWORD", "§"]',
  "DB_PASSWORD ?= §",
  "${DB_PASSWORD-§}",
  "DB_PASSWORD_PROD=§",
  "dbPass: §",
  "password:\n  §\n",
  'variable "db_password" {\n  default = "§"\n}',
  '<property name="password">§</property>',
  "&quot;password&quot;:&quot;§&quot;",
  "| Password | `§` |",
  "**Password:** §",
  "Password\t§",
  "{ password: \x1b[32m§\x1b[39m }",
  "redis-cli -h cache -a §",
  "mongosh -u root -p §",
])("in %j, only the credential is hidden", (template) => {
  const [text, shown] = ["postgres", "[secret DB]"].map((value) => template.replace("§", value));
  expect(redactor.text(text)).toBe(shown);
  expect(redactor.text(shown)).toBe(shown);
  expect(redactor.bytes(Buffer.from(text, "utf16le")).toString("utf16le")).toBe(shown);
  expect(redactor.locate(Buffer.from(text))).toMatchObject([{ start: Buffer.from(template).indexOf("§") }]);
});

test("in JSON, the field's name or the flag before it shows a credential", () => {
  const valueWith = (password, pin) => ({
    postgres: { user: "postgres", password, order: 1234, pin },
    outputs: { db_password: { value: password }, db_user: { value: "postgres" } },
    args: ["postgres", "--password", password, "--user", "postgres"],
    env: [
      { name: "PGPASSWORD", value: password },
      { name: "PGUSER", value: "postgres" },
    ],
  });
  expect(redactor.json(valueWith("postgres", 1234))).toEqual(valueWith("[secret DB]", "[secret CODE]"));
});

test("a weak secret's base64 is no ordinary text, and is hidden anywhere", () => {
  expect(redactor.text(`data: ${btoa("postgres")}`)).toBe("data: [secret DB]=");
});

test("an export keeps the file names too", () => {
  const scrub = loadScrubber(configWith({ db: { args: ["postgres://postgres:postgres@db/app"] } }), {});
  expect(scrub("postgres.js has PGPASSWORD=postgres")).toBe("postgres.js has PGPASSWORD=[secret password]");
});

test("each weak secret gets a warning that does not give it away", () => {
  const servers = {
    postgres: { args: ["postgres://postgres:postgres@db/app"] },
    shop: {
      env: { DB_PASSWORD: "password", API_KEY: "k7Qx9z-41", PIN_SECRET: "1234" },
      not_secret: ["PIN_SECRET"],
    },
  };
  const warnings = loadWeakSecretWarnings(configWith(servers), {
    HTTP_PROXY: "http://me:squid@proxy.example",
  });
  expect(warnings.map((warning) => warning.split(" is weak")[0])).toEqual([
    'The secret "password" of the config',
    "A secret of shop",
    'The secret "HTTP_PROXY" of the environment',
  ]);
  expect(warnings.join()).not.toMatch(/postgres|squid/);
});
