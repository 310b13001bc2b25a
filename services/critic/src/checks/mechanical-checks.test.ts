import { describe, expect, test } from "vitest";
import { evaluateChecks } from "./mechanical-checks.ts";

const call = (tool, text, { ok = true, effect = "read" } = {}) => ({ tool, effect, result: { ok, text } });

function failures(criterion, { calls = [], earlierCalls = [], ...result }) {
  const step = { criteria: [{ name: "c", ...criterion }] };
  const { results } = evaluateChecks(
    step,
    { status: "completed", output: "x", ...result },
    { calls, earlierCalls },
  );
  return results.filter(({ passed }) => !passed).map(({ name }) => name);
}

const looked = { calls: [call("look", "found 42")] };
const inResults = { type: "contains_text", expected: "42", source: "tool_results" };
const schema = {
  type: "json_schema",
  expected: { type: "object", required: ["n"], properties: { n: { type: "number" } } },
};

describe("a criterion", () => {
  test.each([
    [{ type: "output_exists" }, { output: 0 }, true],
    [{ type: "output_exists" }, { output: " \n", ...looked }, false],
    [{ type: "output_exists" }, { output: [], ...looked }, false],
    [{ type: "contains_text", expected: "a.c" }, { output: "abc" }, false],
    [{ type: "contains_text", expected: '"ok": true' }, { output: { ok: true } }, true],
    [{ type: "contains_text", expected: 'say "hi"' }, { output: { text: 'say "hi"' } }, true],
    [{ type: "contains_text", expected: "null" }, { output: null, ...looked }, false],
    [{ type: "contains_text", expected: "42" }, looked, false],
    [inResults, looked, true],
    [inResults, { output: "42" }, false],
    [inResults, { calls: [call("look", "no 42", { ok: false })] }, false],
    [inResults, { earlierCalls: [call("look", "42")] }, false],
    [inResults, { earlierCalls: [call("pay", "42", { effect: "write" })] }, true],
    [{ type: "matches_regex", expected: "(?i)^(in)?eligible$" }, { output: "Ineligible" }, true],
    [{ type: "matches_regex", expected: "^(a+)+$" }, { output: `${"a".repeat(5000)}!` }, false],
    [schema, { output: { n: 1 } }, true],
    [schema, { output: '{"n": 1}' }, true],
    [schema, { output: { n: "1" } }, false],
    [{ type: "json_schema", expected: { pattern: "^(a+)+$" } }, { output: `${"a".repeat(5000)}!` }, false],
    [
      { type: "json_schema", expected: { properties: { a: { pattern: "^a" }, b: { pattern: "^b" } } } },
      { output: { a: "a", b: "b" } },
      true,
    ],
    [{ type: "json_schema", expected: { allOf: [{ $ref: "#" }] } }, {}, false],
    [{ type: "tool_called", expected: "look" }, looked, true],
    [{ type: "tool_called", expected: "look" }, { earlierCalls: looked.calls }, true],
    [{ type: "tool_called", expected: "look" }, { output: "I called look" }, false],
    [{ type: "tool_called", expected: "look" }, { calls: [call("look", "", { ok: false })] }, false],
    [{ type: "tool_called", expected: "look" }, { calls: [{ tool: "look", effect: "write" }] }, false],
  ])("case %#: $0.type passing is $2", (criterion, record, passes) => {
    expect(failures(criterion, record)).toEqual(passes ? [] : ["c"]);
  });
});

describe("whatever the criteria", () => {
  const claiming = (claims) => ({ claims: { tool_calls_made: [], files_changed: [], ...claims } });
  test.each([
    [{ status: "partial" }, ["the step was completed"]],
    [{ ...looked, ...claiming({ tool_calls_made: ["look", "pay"] }) }, ["claimed calls were made"]],
    [{ ...looked, ...claiming({ files_changed: ["a.txt"] }) }, ["claimed files were changed"]],
    [{ output: "" }, ["there is something to show"]],
    [{ output: "", ...looked, ...claiming({ tool_calls_made: ["look"] }) }, []],
  ])("case %# fails $1", (record, failed) => {
    expect(failures({ type: "custom", expected: "left to the model" }, record)).toEqual(failed);
  });
});
