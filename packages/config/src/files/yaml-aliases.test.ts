import { checkGoal } from "@tercet/run";
import { expect, test } from "vitest";
import { times } from "../../../../test/support/costly.ts";
import { parseStructured } from "./structured.ts";

const read = (...lines) => parseStructured(lines.flat().join("\n"), "g.yaml");

test.each([
  ["an alias", (n) => `    - { id: s${n}, description: Do it, criteria: *checks }`],
  ["a merge", (n) => `    - { <<: *first, id: s${n} }`],
])("500 steps may share one anchor through %s", (_name, stepAt) => {
  const goal = read(
    "goal: g\nplan:\n  steps:",
    "    - &first { id: first, description: Do it, criteria: &checks [{ name: c, type: output_exists }] }",
    times(499, stepAt),
  );
  expect(checkGoal(goal).value.plan.steps.at(-1)).toEqual({
    id: "s498",
    description: "Do it",
    criteria: [{ name: "c", type: "output_exists" }],
  });
});

test("an alias names the latest anchor before it, and gives a copy", () => {
  const { b, d, e } = read("a: &x 1", "b: *x", "c: &x [12345678901234567890]", "d: *x", "e: *x");
  expect(JSON.stringify([b, d])).toBe("[1,[12345678901234567890]]");
  expect(d).not.toBe(e);
  expect(read("a: &x k", "*x : 1")).toEqual({ a: "k", k: 1 });
});

const levels = (count, make) => times(count, (n) => `a${n + 1}: &a${n + 1} ${make(`*a${n}`)}`);
const NO_KEY = "has a list or a map as a key";
const TOO_LARGE = /line \d+ has \*a\d+, with which the aliases come to more than the limit of 2,000,000/;

test.each([
  ["lists of lists", ["a0: &a0 []", levels(12, (alias) => `[${times(9, () => alias)}]`)], TOO_LARGE],
  [
    "merges of merges",
    ["a0: &a0 { k: v }", levels(40, (alias) => `{ <<: [${alias}, ${alias}] }`)],
    TOO_LARGE,
  ],
  ["keys of keys", ["a0: &a0 [k]", levels(20, (alias) => `{ ? ${alias} : 1 }`)], `line 2 ${NO_KEY}`],
  ["a map as a key", ["a: 1", "b: {{ name }}"], `line 2 ${NO_KEY}`],
  ["a list as the key of a pair in a list", ["a: [[k]: 1]"], `line 1 ${NO_KEY}`],
  ["long text, 50 times", [`a0: &a0 ${"x".repeat(100_000)}`, `b: [${times(50, () => "*a0")}]`], TOO_LARGE],
  ["a long chain", ["a0: &a0 []", levels(500, (alias) => `[${alias}]`)], "nested beyond the limit of 100"],
  ["a value within itself", ["a: &a", "  b: *a"], "line 2 has *a, within the value that it names"],
  ["a merge within itself", ["a: &a { <<: *a }"], "within the value that it names"],
  ["a name that comes later", ["a: *b", "b: &b 1"], "line 1 has *b, and no &b comes before it"],
])("%s is refused", (_name, lines, problem) => {
  expect(() => read(...lines)).toThrow(problem);
});
