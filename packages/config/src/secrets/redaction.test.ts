import { expect, test } from "vitest";
import { Redactor } from "./redaction.ts";

const redactor = new Redactor(
  new Map([
    ["postgres", "PASSWORD"],
    ["k7Qx9z", "SHORT"],
    ["a-long-opaque-value", "KEY"],
  ]),
);

test.each([
  ["postgres_query on postgresql", "postgres_query on postgresql"],
  ["u:postgres@host", "u:[secret PASSWORD]@host"],
  ["p%3Dk7Qx9z and \\nk7Qx9z, not xk7Qx9z", "p%3D[secret SHORT] and \\n[secret SHORT], not xk7Qx9z"],
  ["xa-long-opaque-valuex", "x[secret KEY]x"],
])("%s is shown as %s", (said, shown) => {
  expect(redactor.text(said)).toBe(shown);
});

test("a secret that is not ASCII is found in a file's bytes, and the other bytes stay", () => {
  const accented = new Redactor(new Map([["mot-de-passe-très-sûr", "KEY"]]));
  const around = (text) => Buffer.concat([Buffer.from([0xff, 0]), Buffer.from(text), Buffer.from([0xe9])]);
  const data = around("mot-de-passe-très-sûr");
  expect(accented.bytes(data)).toEqual(around("[secret KEY]"));
  expect(accented.locate(data)).toMatchObject([{ name: "KEY", start: 2, end: data.length - 1 }]);
});

test.each([
  ["little", (text) => Buffer.from(text, "utf16le")],
  ["big", (text) => Buffer.from(text, "utf16le").swap16()],
])("a file in %s-endian UTF-16 loses its secrets, and stays in that charset", (_name, encode) => {
  const data = encode("\ufeffa-long-opaque-value pw=postgres postgres.js 密k7Qx9z");
  expect(redactor.bytes(data)).toEqual(
    encode("\ufeff[secret KEY] pw=[secret PASSWORD] postgres.js 密[secret SHORT]"),
  );
  // As `cat` prints it.
  expect(redactor.text(String(data)).replaceAll("\0", "")).not.toContain("opaque");
});

test("a secret of 20,000 characters is hidden", () => {
  const long = "k3".repeat(10_000);
  expect(new Redactor(new Map([[long, "KEY"]])).text(`(${long})`)).toBe("([secret KEY])");
});

test("a secret is found where it lies across two pieces of a large file", () => {
  const start = 8 * 2 ** 20 - 5;
  const data = Buffer.concat([Buffer.alloc(start, " "), Buffer.from("a-long-opaque-value")]);
  expect(redactor.locate(data)).toMatchObject([{ name: "KEY", start }]);
});

test("the newest learned secrets of a name are hidden, and no config is asked for them", () => {
  const learning = new Redactor(new Map([["a-long-opaque-value", "KEY"]]));
  const tokenOf = (number) => `token-of-the-hour-${number}.`;
  learning.add("the-refresh-token-1", "crm refresh token");
  for (let number = 0; number < 20; number++) learning.add(tokenOf(number), "crm token");
  expect(learning.text(`${tokenOf(0)} ${tokenOf(12)} the-refresh-token-1 a-long-opaque-value`)).toBe(
    `${tokenOf(0)} [secret crm token] [secret crm refresh token] [secret KEY]`,
  );
  expect(learning.refusalOf({ text: "[secret crm token]" })).toBeDefined();
  expect(learning.namesInConfig).toEqual(["KEY"]);
});
