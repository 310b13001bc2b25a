import { expect, test } from "vitest";
import { Redactor } from "./redaction.ts";

const redactor = new Redactor(
  new Map([
    ["postgres", "PASSWORD"],
    ["a-long-opaque-value", "KEY"],
  ]),
);

test.each([
  ["postgres_query on postgresql", "postgres_query on postgresql"],
  ["u:postgres@host", "u:[secret PASSWORD]@host"],
  ["p%3Dpostgres and \\npostgres", "p%3D[secret PASSWORD] and \\n[secret PASSWORD]"],
  ["xa-long-opaque-valuex", "x[secret KEY]x"],
])("%s is shown as %s", (said, shown) => {
  expect(redactor.text(said)).toBe(shown);
});
