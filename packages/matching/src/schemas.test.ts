import { ExactNumber } from "@tercet/base";
import { describe, expect, test } from "vitest";
import {
  COSTLY_PATTERN,
  doublingSchema,
  doublingWithDepth,
  nestedLists,
  times,
  unrepeatingText,
  wideSchema,
} from "../../../test/support/costly.ts";
import { compileGlob } from "./patterns/globs.ts";
import { compilePattern } from "./patterns/patterns.ts";
import { compileInputSchema, compileSchema, compileToolSchema } from "./schemas.ts";

const text = { type: "string" };
const OVER_BUDGET = /more than the limit of [\d,]+ steps of work/;

describe("a schema tells what fits from what does not", () => {
  const tree = {
    $id: "tree",
    $dynamicAnchor: "node",
    properties: { kids: { items: { $dynamicRef: "#node" } } },
  };
  test.each([
    [
      "an escaped pointer",
      { $defs: { "a/b c": text }, $ref: "#/$defs/a~1b%20c" },
      ["x", 1, "output must be string"],
    ],
    [
      "an anchor",
      { $defs: { a: { $anchor: "t", ...text } }, items: { $ref: "#t" } },
      [["x"], [1], "output/0 must be string"],
    ],
    [
      "a part with an $id, whose references stay within it",
      {
        $id: "https://example.com/a/root",
        $defs: { t: false, part: { $id: "part", $defs: { t: text }, $ref: "#/$defs/t" } },
        $ref: "/a/part",
      },
      ["x", 1, "output must be string"],
    ],
    [
      "a dynamic reference",
      { $id: "strict", $dynamicAnchor: "node", $ref: "tree", unevaluatedProperties: false, $defs: { tree } },
      [
        { kids: [{ kids: [] }] },
        { kids: [{ kdis: [] }] },
        "output/kids/0 must NOT have unevaluated properties",
      ],
    ],
    [
      "properties that only a failed branch evaluated",
      { anyOf: [{ properties: { a: text } }, { properties: { b: text } }], unevaluatedProperties: false },
      [{ a: "x", b: "x" }, { a: "x", b: 1 }, "output must NOT have unevaluated properties"],
    ],
    [
      "items that prefixItems and contains evaluated",
      { allOf: [{ prefixItems: [true] }], contains: text, unevaluatedItems: { type: "null" } },
      [[1, "x", null], [1, "x", 2], "output/2 must be null"],
    ],
    [
      "contains beside a tuple",
      { prefixItems: [text], contains: text },
      [["x"], [], "output must contain at least 1 valid item(s)"],
    ],
    [
      "names that every JavaScript object has",
      JSON.parse('{"required":["constructor"],"properties":{"__proto__":{"type":"string"}}}'),
      [{ constructor: 1 }, JSON.parse('{"constructor":1,"__proto__":1}'), "output/__proto__ must be string"],
    ],
    ["nullable", { ...text, nullable: true }, [null, 1, "output must be string"]],
    [
      "a bound on a date",
      { format: "date", formatMinimum: "2030-01-01" },
      ["2030-01-01", "2029-12-31", "output should be >= 2030-01-01"],
    ],
    [
      "long items that differ only at the end",
      { uniqueItems: true },
      [
        times(2, (n) => ({ a: `${"x".repeat(5_000)}${n}` })),
        times(2, () => ({ a: "x".repeat(5_000) })),
        "output must NOT have duplicate items (items ## 0 and 1 are identical)",
      ],
    ],
  ])("%s", (_name, schema, [fitting, unfitting, reason]) => {
    expect([fitting, unfitting].map((value) => compileSchema(schema)(value))).toEqual([undefined, reason]);
  });

  test("defaults are filled in on a copy, and not from a branch that need not hold", () => {
    const input = {};
    const schema = {
      properties: { a: { default: {}, properties: { b: { default: 1 } } } },
      required: ["a"],
      anyOf: [{ properties: { c: { default: 1 } } }],
    };
    expect([compileInputSchema(schema)(input).value, input]).toEqual([{ a: { b: 1 } }, {}]);
  });
});

describe("a tool's argument that has a default may be left out", () => {
  const node = { properties: { k: { default: "x" }, next: { $ref: "#/$defs/node" } }, required: ["k"] };
  test.each([
    [
      "behind a recursive reference in a branch",
      { anyOf: [{ $ref: "#/$defs/node" }, { type: "null" }], $defs: { node } },
      { next: {} },
    ],
    ["at the end of a tuple", { $schema: "draft-07", items: [text, { default: 1 }], minItems: 2 }, ["x"]],
    [
      "where it is one of two that exclude each other",
      { properties: { a: { default: 1 } }, oneOf: [{ required: ["a"] }, { required: ["b"] }] },
      { b: 1 },
    ],
  ])("%s", (_name, schema, value) => {
    expect(compileToolSchema(schema)(value)).toBeUndefined();
  });
});

describe("what cannot be checked of a tool's arguments is left to the tool, and the rest is checked", () => {
  const $defs = {
    ...doublingSchema(36).$defs,
    Pet: { oneOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }] },
    Cat: { allOf: [{ $ref: "#/$defs/Pet" }, { required: ["lives"] }] },
    Dog: { allOf: [{ $ref: "#/$defs/Pet" }, { required: ["bark"] }] },
  };
  const [tooLarge, notRe2] = ["a{1000}".repeat(11), "^(?!x)"];
  const testWith = (part) => compileToolSchema({ $defs, properties: { part, name: text } });

  test.each([
    ["a parent that lists its heirs", { $ref: "#/$defs/Pet" }, { lives: 9 }],
    ["one of those heirs", { $ref: "#/$defs/Cat" }, { lives: 9 }],
    ["a pattern past the limit", { pattern: tooLarge }, "x"],
    ["such a pattern under not", { not: { pattern: tooLarge } }, "x"],
    ["two patterns of which one must match", { oneOf: [{ pattern: notRe2 }, { pattern: "x" }] }, "x"],
    [
      "a pattern as a condition",
      { if: { pattern: notRe2 }, else: true, ...JSON.parse('{"then":false}') },
      "x",
    ],
    ["a pattern for names", { patternProperties: { [notRe2]: text } }, { x: 1 }],
    [
      "names that such a pattern may have evaluated",
      { allOf: [{ patternProperties: { [notRe2]: true } }], unevaluatedProperties: false },
      { a: 1 },
    ],
    ["more patterns than the limit", { allOf: times(60, (n) => ({ pattern: `x|${n}.{999}` })) }, "x"],
    ["a deep value", { items: { $ref: "#/properties/part" } }, nestedLists(300)],
  ])("%s", (_name, schema, part) => {
    const findMisfit = testWith(schema);
    expect([findMisfit({ part, name: "x" }), findMisfit({ part, name: 1 })]).toEqual([
      undefined,
      "arguments/name must be string",
    ]);
  });

  test("an heir's own fields are checked", () => {
    expect(testWith({ $ref: "#/$defs/Cat" })({ part: {} })).toContain("required property 'lives'");
  });

  test("once the steps run out, all that remains is left", () => {
    const findMisfit = testWith({ $ref: "#/$defs/level0" });
    expect([findMisfit({ part: "x" }), findMisfit({ name: 1 })]).toEqual([
      undefined,
      "arguments/name must be string",
    ]);
  });
});

describe("ordinary schemas and patterns are within the limits", () => {
  const WORDS = ["the", "run", "is", "waiting,", "and", "then", "another", "step", "of", "it", "ends."];
  const prose = times(12_000, (n) => WORDS[Math.floor(Math.abs(Math.sin(n * n)) * 1e6) % WORDS.length]).join(
    " ",
  );

  test.each([
    [String.raw`(\w+\W+){500,}`, prose.slice(0, 6_000), prose.slice(0, 2_000)],
    [String.raw`(?:\b\w+\b\W*){300,}`, prose.slice(0, 6_000), prose.slice(0, 1_200)],
    ["(?is)the.{0,300}zebra", `${prose} the Zebra`, prose],
    [String.raw`^[\p{L}\p{N}\p{P}\s]{1,1000}$`, "é 1.".repeat(250), `${"é 1.".repeat(250)}é`],
  ])("the pattern %s on prose", (source, matching, other) => {
    expect([matching, other].map((given) => compilePattern(source).test(given))).toEqual([true, false]);
  });

  test("an expression 20 deep, whose kinds are told apart by their last property", () => {
    const kind = (op) => ({
      type: "object",
      properties: { args: { items: { $ref: "#" } }, op: { const: op } },
    });
    const expression = times(20, String).reduce((inner) => ({ op: "not", args: [inner] }), "x");
    expect(compileSchema({ anyOf: [text, ...["and", "or", "not"].map(kind)] })(expression)).toBeUndefined();
  });

  test("5,000 items that are each one of 250 constants", () => {
    const items = { oneOf: times(250, (n) => ({ ...text, const: `C${n}`, title: "A country" })) };
    expect(compileSchema({ items })(times(5_000, (n) => `C${n % 250}`))).toBeUndefined();
  });

  test("one of 5,000 properties that each refer to 5,000 more", () => {
    expect(compileSchema(wideSchema(5_000))({ p4999: { p4999: 1 } })).toBe(
      "output/p4999/p4999 must be string",
    );
  });

  test("a recursive one, on a deep value", () => {
    const anyJson = { anyOf: [text, { type: "array", items: { $ref: "#" } }] };
    expect(compileSchema(anyJson)(nestedLists(150))).toBeUndefined();
  });

  test("one with formats, patterns and uniqueItems, on 5 MB of rows", () => {
    const rows = times(50_000, (id) => ({
      id,
      name: `customer ${id}`,
      email: `c${id}@example.com`,
      at: "2030-01-01T00:00:00Z",
    }));
    const properties = {
      id: { anyOf: [{ type: "null" }, { type: "integer" }] },
      name: { pattern: "^customer \\d{1,10}$" },
      email: { format: "email" },
      at: { format: "date-time" },
    };
    const findMisfit = compileSchema({
      uniqueItems: true,
      items: { properties, additionalProperties: false },
    });
    expect(findMisfit([...rows, rows[7]])).toContain("items ## 7 and 50000 are identical");
  });

  test("a tool's, with more patterns than a plan may have, and some that are not RE2", () => {
    const properties = Object.fromEntries(times(500, (n) => [`p${n}`, { pattern: `^${n}.{0,999}$` }]));
    const odd = {
      a: { pattern: "^(?!x)" },
      b: { pattern: "^.{1,65535}$" },
      c: { pattern: "^(a{1,63}\\.){1,127}$" },
    };
    const findMisfit = compileToolSchema({ properties: { ...properties, ...odd } });
    expect(findMisfit({ p499: "499", a: "x", b: "", c: "" })).toBeUndefined();
    expect(findMisfit({ p499: "498" })).toContain("must match pattern");
  });

  test("a pattern on 8 MB of text, and one that asks for 1,000 characters", () => {
    expect(
      compilePattern("(?i)total.{0,200}\\d+ usd").test(`${"a line\n".repeat(1_200_000)}Total: 5 USD`),
    ).toBe(true);
    expect([999, 1_000].map((length) => compilePattern(".{1000}").test("x".repeat(length)))).toEqual([
      false,
      true,
    ]);
  });

  test("a glob on which a backtracking engine would never finish", () => {
    const glob = compileGlob(`${"*a".repeat(30)}*b`);
    expect([glob.test("a".repeat(200)), glob.test(`${"a".repeat(200)}b`)]).toEqual([false, true]);
  });
});

describe("a check that is too much work gives no verdict", () => {
  test.each([
    ["doubling with the value's depth", doublingWithDepth(), nestedLists(60)],
    [
      "the same under not",
      { not: { $ref: "#/$defs/a" }, $defs: { a: doublingWithDepth("#/$defs/a") } },
      nestedLists(60),
    ],
    [
      "doubling for each item",
      { ...doublingSchema(14), $ref: undefined, items: { $ref: "#/$defs/level0" } },
      times(300, String),
    ],
    ["uniqueItems again and again", doublingSchema(14, { uniqueItems: true }), times(999, (n) => ({ n }))],
    ["a format that backtracks", { format: "url" }, `http://${":".repeat(2_000)}${"@a.bc/".repeat(2_000)} `],
    ["a pattern with ever new states", { pattern: COSTLY_PATTERN }, unrepeatingText(2_000)],
  ])("%s", (_name, schema, value) => {
    expect(() => compileSchema(schema)(value)).toThrow(OVER_BUDGET);
  });

  test("nor does the next, for all that the last one built", () => {
    for (const _try of [1, 2, 3])
      expect(() => compilePattern(COSTLY_PATTERN).test(unrepeatingText(2_000))).toThrow(OVER_BUDGET);
  });

  test("a value that is too deep for a recursive schema", () => {
    expect(() => compileSchema({ items: { $ref: "#" } })(nestedLists(300))).toThrow("limit of 500 schemas");
  });

  test("an input is refused, also when its defaults never end", () => {
    const endless = { properties: { a: { default: {}, $ref: "#" } } };
    expect(compileInputSchema(endless)({}).problems[0]).toContain("input cannot be checked");
    expect(compileInputSchema(doublingWithDepth())(nestedLists(60)).problems[0]).toMatch(OVER_BUDGET);
  });
});

test("a schema takes a long number for a number, and filling in defaults leaves it whole", () => {
  const ID = new ExactNumber("1234567890123456789");
  const id = { type: "integer", maximum: new ExactNumber("9223372036854775807") };
  const schema = { type: "object", properties: { id, kind: { default: "order" } } };
  expect(compileToolSchema(schema)({ id: ID })).toBeUndefined();
  expect(compileSchema({ type: "object" })(ID)).toContain("must be object");
  expect(compileInputSchema(schema)({ id: ID }).value).toEqual({ id: ID, kind: "order" });
  expect(compileInputSchema({ properties: { id: { default: ID } } })({}).problems[0]).toContain("rounded");
});
