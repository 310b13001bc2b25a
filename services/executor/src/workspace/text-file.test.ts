import { expect, test } from "vitest";
import { decodeFile, replaceText } from "./text-file.ts";

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

test.each([
  ["UTF-8 with a mark", (text) => Buffer.from(`\uFEFF${text}`)],
  ["CRLF", (text) => Buffer.from(text.replaceAll("\n", "\r\n"))],
  ["UTF-16LE", utf16],
  ["UTF-16BE", (text) => utf16(text).swap16()],
])("an edit keeps a file in %s", (_name, saved) => {
  const { text, encode } = decodeFile(saved("été\none\ntwo\n"));
  expect(encode(replaceText(text, { old_text: "é\none", new_text: "é\n$&\n1" }))).toEqual(
    saved("été\n$&\n1\ntwo\n"),
  );
});

test("an edit must name one place, or all", () => {
  expect(() => replaceText("a a", { old_text: "b", new_text: "" })).toThrow("not in the file");
  expect(() => replaceText("a a", { old_text: "a", new_text: "" })).toThrow("2 times");
  expect(replaceText("a a", { old_text: "a", new_text: "b", all: true })).toBe("b b");
});

test.each([
  ["a binary file", Buffer.from([1, 0, 2])],
  ["Latin-1", Buffer.from("été", "latin1")],
  ["UTF-8 with one stray byte", Buffer.concat([Buffer.from("été"), Buffer.from([0xe9])])],
])("%s is not read as text", (_name, bytes) => {
  expect(decodeFile(bytes)).toBeUndefined();
});
