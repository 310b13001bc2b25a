import fc from "fast-check";
import { expect, test } from "vitest";
import { shortenText, shortenValue } from "./shorten.ts";

test("an excerpt keeps both ends, whole characters, and says where to read on", () => {
  const excerpt = shortenText(`start${"😀".repeat(1_000)}end`, 400, (offset) => ` From ${offset}.`);
  expect(excerpt).toMatch(/^start😀+\n\[Left out: \d+ of 2008 characters\. From \d+\.\]\n😀+end$/u);
});

test("an excerpt of lines shows no part of one", () => {
  const lines = Array.from({ length: 500 }, (_, n) => `request ${n} was served`);
  const shown = shortenText(lines.join("\n"), 1_000).split("\n");
  expect(shown.filter((line) => !lines.includes(line))).toEqual([expect.stringContaining("[Left out:")]);
});

test("small parts stay whole beside large ones, and a long list keeps its ends", () => {
  const { step, output, list } = shortenValue(
    { step: "Do it", output: "x".repeat(1e6), list: Array.from({ length: 1e4 }, (_, n) => n) },
    2_000,
    (pointer) => ` See ${pointer}.`,
  );
  expect([step, list[0], list.at(-1)]).toEqual(["Do it", 0, 9_999]);
  expect(output).toContain("See /output.");
  expect(list.join()).toMatch(/Left out: \d+ of 10000 items\. See \/list\./);
});

test("any value comes out near its budget, and unchanged if it fits", () => {
  const large = fc.array(
    fc.record({ text: fc.nat(20_000).map((n) => 'é"'.repeat(n)), rest: fc.jsonValue({ maxDepth: 3 }) }),
    { maxLength: 60, size: "max" },
  );
  fc.assert(
    fc.property(large, (calls) => {
      const size = (value) => Buffer.byteLength(JSON.stringify(value));
      const shrunk = shortenValue({ calls }, 20_000);
      if (size({ calls }) <= 20_000) expect(shrunk).toEqual({ calls });
      expect(size(shrunk)).toBeLessThan(26_000);
    }),
    { numRuns: 40 },
  );
});

test("so does a value that is wide, or deep", () => {
  const tree = (widths) =>
    widths.length === 0
      ? "text ".repeat(12)
      : Object.fromEntries(Array.from({ length: widths[0] }, (_, n) => [`f${n}`, tree(widths.slice(1))]));
  for (const widths of [
    [2_000, 12],
    [300, 5, 9],
    [8, 8, 8, 8],
  ]) {
    const rows = Object.values(tree(widths));
    const shrunk = JSON.stringify(shortenValue({ rows }, 25_000, (pointer) => ` Read on at ${pointer}.`));
    expect(shrunk.length).toSatisfy((size) => size > 15_000 && size < 29_000);
  }
});
