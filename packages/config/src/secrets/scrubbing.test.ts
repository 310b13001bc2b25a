import { expect, test } from "vitest";
import { loadScrubber } from "./scrubbing.ts";

const mcpServers = { shop: { command: "x", env: { SHOP_KEY: `\${SHOP_KEY}`, OTHER: `\${UNSET}` } } };
const scrub = loadScrubber({ folder: ".", sections: { mcpServers } }, { SHOP_KEY: "plain-old-words" });

test.each([
  ["the key is plain-old-words.", "the key is [secret SHOP_KEY]."],
  ["Write to josé.o'neil+x@mail.example.co.uk, today", "Write to [email], today"],
  [String.raw`"to:\nada@example.com"`, String.raw`"to:\n[email]"`],
  ["?user=ada%40example.com", "?user=[email]"],
  [`ghp_${"a".repeat(36)} AKIA${"A".repeat(16)}`, "[secret] [secret]"],
  ["with bearer abc123def456ghi", "with bearer [secret]"],
  [
    "Authorization: token abc\nCookie: a=1; b=2\nHost: x",
    "Authorization: [secret]\nCookie: [secret]\nHost: x",
  ],
  ["password:  correct horse\nport: 1", "password:  [secret]\nport: 1"],
  ["run --db-password hunter2 -v", "run --db-password [secret] -v"],
  ["<password>hunter2</password>", "<password>[secret]</password>"],
  ["DB_PASS=ab;cd SECRET_KEY_BASE=x", "DB_PASS=[secret] SECRET_KEY_BASE=[secret]"],
  [
    String.raw`{"secret":"a\"b'c","token":123,"api_keys":["k"]}`,
    '{"secret":"[secret]","token":"[secret]","api_keys":"[secret]"}',
  ],
  [String.raw`ada\u0040example.com`, "[email]"],
  ["postgres://app:hunter2@db/x", "postgres://app:[secret]@db/x"],
  ['{"api_key":"two words","n":1}', '{"api_key":"[secret]","n":1}'],
  [String.raw`"{\"password\": \"x\"}"`, String.raw`"{\"password\": \"[secret]\"}"`],
  ["DB_PASSWORD=hunter22\nPORT=1", "DB_PASSWORD=[secret]\nPORT=1"],
  ["-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- rest", "[secret] rest"],
])("%s is hidden", (text, hidden) => {
  expect(scrub(text)).toBe(hidden);
});

test.each([
  '{"next_page_token": "p2", "password": "", "n": "x"} pass: 3',
  "ms@2.1.3 and @scope/name",
  "Basic understanding of a task-with-a-very-long-hyphenated-name",
  '{"max_tokens": 100000, "order_id": "A-1004"}',
])("%s stays", (text) => {
  expect(scrub(text)).toBe(text);
});

test.each(["a", "a.", "a@", "://a:", "token=", "eyJ", "-----BEGIN PRIVATE KEY-----"])(
  "a flood of %s ends",
  (unit) => {
    expect(scrub(`${unit.repeat(200_000 / unit.length)} ada@example.com`)).not.toContain("ada@");
  },
);
