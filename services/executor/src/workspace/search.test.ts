import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { COSTLY_PATTERN, unrepeatingText } from "../../../../test/support/costly.ts";
import { openWorkspace } from "./file-tools.fixtures.ts";

const { root, run } = await openWorkspace({
  "a b.js": "const total = add(1, 2);\n// TODO: café [x]\n\nsubtotal]\nno line end",
  "copy.js": "const total = add(1, 2);\n// TODO: café [x]\n\nsubtotal]\nno line end",
  "long.txt": `${"é filler\n".repeat(30_000)}the end\n`,
  "bits.txt": unrepeatingText(20_000),
  "binary.dat": "total\0",
});
const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8" }).trimEnd();
const search = async (args) => (await run("search", args)).text;

test.each([
  "total",
  "\\<total\\>",
  "add\\(|TODO",
  "café",
  "^s",
  "l[]x]$",
  "[[:upper:]]{4}",
  "sub.{,5}]",
  "end$",
  "sub\nTODO",
])("%j finds what grep -E does", async (pattern) => {
  expect(await search({ pattern })).toBe(git("grep", "--no-index", "-InE", "-e", pattern));
});

test("case can be ignored, in one file", async () => {
  for (const pattern of ["todo", "to.o"])
    expect(await search({ pattern, ignore_case: true, path: "a b.js" })).toBe("a b.js:2:// TODO: café [x]");
});

test("a pattern on which git's own engine takes gigabytes is answered", async () => {
  expect(await search({ pattern: "(^|$|\\b|\\B){40}absent" })).toBe("Nothing matches.");
});

test.each([
  ["(abcdefghijk){1000}", "over the limit of 10,000 characters"],
  [COSTLY_PATTERN, "steps of work"],
  ["(a*)*\\1", "invalid escape sequence"],
])("%j is refused, and never said to match nothing", async (pattern, cause) => {
  await expect(search({ pattern })).rejects.toThrow(cause);
});
