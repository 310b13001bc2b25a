import { checkStoredValue } from "@tercet/base";
import { Goal } from "@tercet/contracts";
import { describe, expect, test } from "vitest";
import { doublingSchema, times } from "../../../../test/support/costly.ts";
import { checkGoal } from "./check-goal.ts";

const text = { type: "string" };

describe("a goal past a limit is refused, with the field and the limit", () => {
  const step = (more, index = 0) => ({
    id: `s${index}`,
    description: "d",
    criteria: [{ name: "c", type: "output_exists" }],
    ...more,
  });
  const schema = (expected) => ({ criteria: [{ name: "c", type: "json_schema", expected }] });
  const pattern = (expected) => ({ criteria: [{ name: "c", type: "matches_regex", expected }] });
  const goalOf = (...steps) => ({ goal: "g", plan: { steps: steps.map(step) } });
  const chain = Object.fromEntries(times(600, (n) => [n, n < 599 ? { $ref: `#/$defs/${n + 1}` } : text]));

  test.each([
    ["doubling references", [schema(doublingSchema(36))], "more than the limit of 100,000 schemas"],
    ["a circle of references", [schema({ anyOf: [text, { $ref: "#" }] })], "go round in a circle"],
    ["a long chain of references", [schema({ $defs: chain, $ref: "#/$defs/0" })], "beyond the limit of 500"],
    ["a long $id", [schema({ $id: "a".repeat(600) })], "over the limit of 500 characters"],
    ["a long pattern", [pattern("a".repeat(10_001))], "over the limit of 10,000 characters"],
    ["counted repetitions", [pattern("(abcdefghij){1000}")], "over the limit of 10,000 characters"],
    ["a count after flags", [pattern("(abcdefghij)(?i){1000}")], "over the limit of 10,000 characters"],
    ["folding wide ranges", [pattern(`(?i)${"[\\x{100}-\\x{1e000}]".repeat(20)}`)], "limit of 10,000"],
    ["deep groups", [pattern(`${"(".repeat(31)}a${")".repeat(31)}`)], "nested beyond the limit of 30"],
    [
      "a pattern as a key",
      [schema({ patternProperties: { ["a{1000}".repeat(11)]: text } })],
      "limit of 10,000",
    ],
    [
      "many small patterns",
      times(500, (n) => schema({ pattern: `${n}.{900}` })),
      "together over the limit of 50,000",
    ],
    ["a long glob", [{ pinned: ["*a".repeat(251)] }], "over the limit of 500 characters"],
    ["many globs", [{ pinned: times(2_000, (n) => `${n}/*.js`) }], "together over the limit of 50,000"],
  ])("%s", (_name, steps, limit) => {
    const { problems } = checkGoal(goalOf(...steps));
    expect(problems).toEqual([expect.stringContaining(limit)]);
    expect(problems[0]).toMatch(
      /^plan\.steps\[\d+\]\.(criteria\[0\]\.expected|pinned\[\d+\]) is too costly to check/,
    );
  });

  test("but not 500 steps that share a pattern, a schema and a pin", () => {
    const shared = { ...schema({ pattern: "^.{1,900}$" }), pinned: ["test/**/*.js"] };
    expect(checkGoal(goalOf(...times(500, () => shared))).problems).toBeUndefined();
  });

  test("and one that is stored already can still be read", () => {
    expect(checkStoredValue(Goal, goalOf(schema(doublingSchema(36)), pattern("a".repeat(10_001)))).ok).toBe(
      true,
    );
  });
});
