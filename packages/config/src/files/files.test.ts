import { expect, test } from "vitest";
import { parseStructured } from "./structured.ts";
import { decodeSavedFile } from "./text.ts";

const TEXT = "goal: Café costs 5 €\ninput: 1\n";

test.each([
  ["a BOM", Buffer.from(`\uFEFF${TEXT}`)],
  ["two BOMs", Buffer.from(`\uFEFF\uFEFF${TEXT}`)],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
  ["CRLF", Buffer.from(TEXT.replaceAll("\n", "\r\n"))],
  ["CR", Buffer.from(TEXT.replaceAll("\n", "\r"))],
  ["UTF-16 and CRLF", Buffer.from(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`, "utf16le")],
])("a file saved with %s reads like a clean one", (_name, bytes) => {
  expect(decodeSavedFile(bytes, "f")).toBe(TEXT);
});

test.each([
  ["Windows-1252", Buffer.from(TEXT.replace("€", "\x80"), "latin1")],
  ["UTF-8 with one stray byte", Buffer.concat([Buffer.from(TEXT), Buffer.from([0xe9])])],
  ["UTF-16 with no BOM", Buffer.from("goal: Go", "utf16le")],
  ["UTF-16 that is cut short", Buffer.from(`\uFEFF${TEXT}`, "utf16le").subarray(0, -1)],
  ["UTF-32", Buffer.from(Uint32Array.from(`\uFEFF${TEXT}`, (letter) => letter.codePointAt(0)).buffer)],
])("a file in %s is refused, and not guessed at", (_name, bytes) => {
  expect(() => decodeSavedFile(bytes, "goal.yaml")).toThrow(
    "goal.yaml is not UTF-8, nor UTF-16 with a byte order mark. Save it as UTF-8.",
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
