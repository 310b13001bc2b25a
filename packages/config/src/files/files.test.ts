import { expect, test } from "vitest";
import { parseStructured } from "./structured.ts";
import { decodeSavedFile } from "./text.ts";

const TEXT = "goal: Café costs 5 €\ninput: 1\n";

test.each([
  ["a BOM", Buffer.from(`\uFEFF${TEXT}`)],
  ["CRLF", Buffer.from(TEXT.replaceAll("\n", "\r\n"))],
  ["CR", Buffer.from(TEXT.replaceAll("\n", "\r"))],
  ["UTF-16 and CRLF", Buffer.from(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`, "utf16le")],
])("a file saved with %s reads like a clean one", (_name, bytes) => {
  expect(decodeSavedFile(bytes, "f")).toEqual({ text: TEXT, notice: undefined });
});

test("Windows-1252 is read, and the guess is reported", () => {
  const { text, notice } = decodeSavedFile(Buffer.from(TEXT.replace("€", "\x80"), "latin1"), "f");
  expect(text).toBe(TEXT);
  expect(notice).toContain("Windows-1252");
});

test("an encoding that cannot be told is refused, not guessed", () => {
  const cyrillic = Buffer.from([0x67, 0x3a, 0x20, 0xcf, 0xf0, 0xe8, 0xe2, 0xe5, 0xf2]);
  expect(() => decodeSavedFile(cyrillic, "goal.yaml")).toThrow(
    "goal.yaml is not text in a known encoding. Save it as UTF-8.",
  );
});

test.each([
  ["g.yaml", "goal: a\ngoal: b", "must be unique at line 2"],
  ["g.json", '{"goal": "a",\n"goal": "b"}', "must be unique at line 2"],
  ["g.json", '{"goal": nul}', "g.json is not valid JSON"],
  ["g.yaml", "goal: a\n---\ngoal: b", "several documents"],
  ["g.yaml", "goal: a\ninput:\n  customer:\u00a0c-1", "line 3 has a no-break space"],
  ["g.yaml", "zip: 01234", "has 01234, which would be read as 1234; put it in quotes"],
  ["g.yaml", "goal: *missing", "g.yaml is not valid YAML"],
])("%s holding %j is refused", (name, text, problem) => {
  expect(() => parseStructured(text, name)).toThrow(problem);
});
