// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the config's own syntax for variables
import { expect, test } from "vitest";
import { secretsIn } from "./secrets.ts";

const ENV = {
  API_TOKEN: "t0ken",
  ANY: "a-long-opaque-value",
  REGION: "eu-west-1",
  FOLDER: "/home/someone/notes",
};

test.each([
  [{ env: { SHOP_KEY: "literal", MODE: "production-mode" } }, ["literal"]],
  [
    { env: { A: "${API_TOKEN}", B: "${ANY}", C: "${REGION}", D: "${FOLDER}", KEY: "/etc/key.pem" } },
    ["t0ken", "a-long-opaque-value"],
  ],
  [{ headers: { Authorization: "Bearer abcd", Accept: "application/json" } }, ["abcd"]],
  [{ url: "https://h.example/mcp?api_key=abcd&page=1234" }, ["abcd"]],
  [
    { args: ["--token", "abcd", "--api-key=efgh", "${ANY}", "postgres://u:p%40ss@h.example/db"] },
    ["abcd", "efgh", "p%40ss", "p@ss"],
  ],
])("%j has the secrets %j", (server, secrets) => {
  expect([...secretsIn({ server }, ENV).keys()]).toEqual(secrets);
});
