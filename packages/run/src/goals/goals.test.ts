import { checkStoredValue } from "@tercet/base";
import { Goal } from "@tercet/contracts";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { linkSteps } from "../plans/steps.ts";
import { checkGoal } from "./check-goal.ts";
import { decodeGoal } from "./decode-goal.ts";

const step = (id, more) => ({
  id,
  description: id,
  criteria: [{ name: "c", type: "output_exists" }],
  ...more,
});
const planned = (...steps) => ({ goal: "g", input: { a: [1] }, plan: { steps } });
const judged = (criterion) => planned(step("a", { criteria: [{ name: "c", ...criterion }] }));
const calling = (args) =>
  planned(step("a"), step("b", { depends_on: [], call: { tool: "t", arguments: args } }));
const nested = (depth) => JSON.parse(`${"[".repeat(depth)}${"]".repeat(depth)}`);

describe("a refused goal names the field and the fix", () => {
  test.each([
    [{}, "goal is required; add it as text"],
    [{ goal: " " }, "goal must not be empty"],
    [{ goal: 5 }, "goal must be text, not 5; put it in quotes"],
    [["goal"], "the top level must be an object"],
    [
      { gaol: "x" },
      'has no field "gaol"; its fields are: run_id, goal, input, blueprint, scope, priority, limits, plan',
    ],
    [{ goal: "g", run_id: "a.b" }, "run_id must be 1 to 128 letters, digits, - or _"],
    [{ goal: "g", run_id: "auto-1" }, 'run_id must not start with "auto-"'],
    [
      { goal: "g", limits: { max_attempts: "2" } },
      'limits.max_attempts must be a number, not "2"; remove the quotes',
    ],
    [{ goal: "g", limits: { max_attempts: 0 } }, "limits.max_attempts must be at least 1"],
    [{ goal: "g", limits: { max_attempts: 1.5 } }, "limits.max_attempts must be a whole number"],
    [
      { goal: "g", input: { id: 2 ** 60 } },
      "input.id is a number so large that it may already have been rounded; put it in quotes",
    ],
    [{ goal: "g", input: nested(20_000) }, "input is nested beyond the limit of 64"],
    [planned(), "plan.steps must not be empty"],
    [planned(...Array.from({ length: 501 }, (_, n) => step(`s${n}`))), "plan.steps is over the limit of 500"],
    [planned(step("a"), step("a", { depends_on: [] })), 'plan.steps[1].id "a" is a duplicate'],
    [planned(step("a", { depends_on: ["z"] })), 'plan.steps[0].depends_on names "z", which is not a step'],
    [planned(step("a", { depends_on: ["b"] }), step("b")), "plan.steps form a cycle (a -> b -> a)"],
    [planned(step("a", { depends_on: ["a"] })), "cycle (a -> a)"],
    [planned(step("a", { criteria: [] })), "plan.steps[0].criteria needs at least one criterion"],
    [planned(step("a", { dependson: [] })), 'plan.steps[0] has no field "dependson"'],
    [planned(step("a", { inputs: ["/input/b"] })), '"/input/b", which is not in the goal\'s input'],
    [planned(step("a", { inputs: ["/input/toString"] })), "which is not in the goal's input"],
    [
      judged({ type: "vibes", expected: "ls" }),
      "criteria[0].type must be one of: output_exists, contains_text",
    ],
    [judged({ type: "contains_text" }), "criteria[0].expected is required"],
    [judged({ type: "matches_regex", expected: "(" }), "expected is not a valid regular expression"],
    [judged({ type: "matches_regex", expected: "a(?=b)" }), "no lookaround"],
    [judged({ type: "json_schema", expected: { requierd: [] } }), 'unknown keyword: "requierd"'],
    [judged({ type: "json_schema", expected: { type: "text" } }), "not a valid JSON Schema"],
    [judged({ type: "json_schema", expected: { $async: true } }), "$async is not supported"],
    [calling({ x: { $from: "/steps/a/y" } }), 'does not wait for "a"; add that to depends_on'],
    [calling({ x: [{ $from: "a" }] }), "plan.steps[1].call.arguments has"],
    [calling({ x: { $from: "/input/a", also: 1 } }), "write only"],
  ])("case %#: $1", (goal, problem) => {
    expect(checkGoal(goal).problems.join("\n")).toContain(problem);
  });

  test("no JSON value makes the check throw", () => {
    const wrapped = fc
      .jsonValue()
      .map((value) => planned(step("a", { call: { tool: "t", arguments: { value } } })));
    fc.assert(
      fc.property(fc.oneof(fc.jsonValue(), wrapped), (value) => typeof checkGoal(value).ok === "boolean"),
    );
  });
});

test("a valid goal comes through unchanged, with a pointer to any step that it waits for", () => {
  const goal = planned(step("a"), step("b"), step("c", { inputs: ["/input/a/0", "/steps/a/x"] }));
  expect(checkGoal(goal)).toEqual({ ok: true, value: goal });
});

test("a step follows the one before it, unless it says otherwise", () => {
  const linked = linkSteps([step("a"), step("b"), step("c", { depends_on: [] })]);
  expect(linked.map(({ depends_on }) => depends_on)).toEqual([[], ["a"], []]);
});

describe("a message body", () => {
  const utf16 = (text) => Buffer.from(text, "utf16le");
  test.each([
    ["text", Buffer.from("  Café [1]\r\n")],
    ["JSON after a BOM", Buffer.from('\uFEFF {"goal":"Café [1]"}')],
    ["UTF-16", utf16('\uFEFF{"goal":"Café [1]"}')],
    ["big-endian UTF-16", utf16("\uFEFFCafé [1]").swap16()],
  ])("may be %s", (_name, body) => {
    expect(decodeGoal(body)).toEqual({ ok: true, value: { goal: "Café [1]" } });
  });

  test.each([
    ["UTF-16 with no BOM", utf16("Cafe [1]")],
    ["UTF-32", Buffer.from(Uint32Array.from("\uFEFFCafé [1]", (letter) => letter.codePointAt(0)).buffer)],
    ["Windows-1252", Buffer.from("Café [1]", "latin1")],
  ])("is refused, and not guessed at, when it is %s", (_name, body) => {
    expect(decodeGoal(body).problems[0]).toContain("send it as UTF-8");
  });

  test("is refused when it is broken JSON, repeats a field, or is not text", () => {
    expect(decodeGoal(Buffer.from('{"goal": ')).problems[0]).toContain("starts with { but is not JSON");
    expect(decodeGoal(Buffer.from('{"a":{"a":"\\"a\\":"},"goal":"x","goal":"y"}')).problems[0]).toContain(
      '"goal" stands twice',
    );
    expect(decodeGoal(Buffer.from([0x61, 0xe9, 0x61])).problems[0]).toContain("send it as UTF-8");
  });
});

test("a stored message may carry fields that a later version added", () => {
  const stored = {
    ...planned(step("a", { later: 1, criteria: [{ name: "c", type: "output_exists", weight: 2 }] })),
    colour: "x",
  };
  expect(checkStoredValue(Goal, stored)).toEqual({ ok: true, value: planned(step("a")) });
});

test("a limit that was printed with 17 digits is an ordinary number", () => {
  const { value } = decodeGoal(Buffer.from('{"goal":"Go","limits":{"max_cost_usd":0.10000000000000001}}'));
  expect(checkGoal(value).value.limits).toEqual({ max_cost_usd: 0.1 });
});
