import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeFile, replaceText, replaceWholeText } from "./text-file.ts";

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

test.each([
  ["a\r\nb\nc\r\nd\n", "a\nb\nc\n", "a\nb\nB\nc\n", "a\r\nb\nB\nc\r\nd\n"],
  ["a\r\nb\nc\n", "b", "b\nB", "a\r\nb\nB\nc\n"],
  ["a\nb\r\nc", "c", "c\nd", "a\nb\r\nc\r\nd"],
  ["a\r\nb\r\n", "\nb", "", "a\r\n"],
  ["a\r\nb\r\n", "a\r\nb", "A\nB", "A\r\nB\r\n"],
  ["a\rb\r\r\nc\n", "b\r\r\nc", "B\r\r\nC", "a\rB\r\r\nC\n"],
])("an edit of %j keeps each line's own ending", (text, old_text, new_text, edited) => {
  expect(replaceText(text, { old_text, new_text })).toBe(edited);
});

test("an edit counts its places whatever their line endings, and a verbatim edit can change those", () => {
  expect(() => replaceText("a\r\nb a\nb", { old_text: "a\nb", new_text: "" })).toThrow("2 times");
  expect(replaceText("a\r\nb\r\n", { old_text: "\r\n", new_text: "\n", all: true, verbatim: true })).toBe(
    "a\nb\n",
  );
});

test("half of a character is never stored", () => {
  const { text, encode } = decodeFile(utf16("😀"));
  expect(() => encode(replaceText(text, { old_text: "\uD83D", new_text: "" }))).toThrow("surrogate");
});

test("lines that a whole-file write or an edit leaves alone keep their endings", () => {
  const line = fc
    .tuple(fc.constantFrom("", "a", "b", "}"), fc.constantFrom("\n", "\r\n"))
    .map((parts) => parts.join(""));
  const part = fc.array(line).map((lines) => lines.join(""));
  const property = fc.property(part, part, part, (start, middle, end) => {
    const text = `${start}old 1\r\n${middle}old 2\r\n${end}`;
    const change = (some) => some.replaceAll("old", "new");
    const asModelWrites = text.replaceAll("\r", "");
    expect(String(replaceWholeText(decodeFile(Buffer.from(text)), change(asModelWrites)))).toBe(change(text));
    expect(replaceText(text, { old_text: asModelWrites, new_text: change(asModelWrites) })).toBe(
      change(text),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
