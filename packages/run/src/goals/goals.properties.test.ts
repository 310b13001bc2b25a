import { decodeText, hashOf, parseStrictJson } from "@tercet/base";
import { Blueprint, Name } from "@tercet/contracts";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anyJson, anyText, damaged } from "../../../../test/support/arbitraries.ts";
import { modelsOf } from "../blueprints/roles.ts";
import { admitGoal } from "./admit-goal.ts";
import { checkGoal } from "./check-goal.ts";
import { decodeGoal } from "./decode-goal.ts";
import { runIdOfGoalMessage } from "./run-ids.ts";

const words = fc.stringMatching(/^[a-zé][a-z ]{0,12}[a-z]$/);

const criterion = fc.constantFrom(
  { type: "output_exists" },
  { type: "matches_regex", expected: "^(in)?eligible[0-9]{1,3}$" },
  {
    type: "json_schema",
    expected: { $defs: { a: { enum: [1] } }, properties: { a: { $ref: "#/$defs/a" } } },
  },
  { type: "tool_called", expected: "shop__refund" },
);

const steps = fc.array(fc.tuple(words, criterion), { minLength: 1, maxLength: 3 }).map((drafts) =>
  drafts.map(([description, test], index) => ({
    id: `s${index}`,
    description,
    criteria: [{ name: "c", ...test }],
    pinned: ["test/**/*.js"],
    for_each: "/input/list",
    call: { tool: "shop__refund", arguments: { id: { $from: index > 0 ? "/steps/s0/id" : "/item" } } },
  })),
);

const validGoal = fc.record(
  {
    goal: words,
    input: anyJson.map((other) => ({ list: [1], other })),
    run_id: fc.stringMatching(/^r[\w-]{0,10}$/),
    limits: fc.constantFrom({ max_attempts: 2 }, { max_cost_usd: 0.5, deadline: "2h" }),
    plan: steps.map((steps) => ({ steps })),
  },
  { requiredKeys: ["goal", "input"], noNullPrototype: true },
);

const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
];

const blueprint = Blueprint.parse({});
const prices = Object.fromEntries(modelsOf(blueprint).map(({ model }) => [model, { input: 1, output: 1 }]));
const policy = { blueprints: new Map([["default", blueprint]]), prices };

/** As an orchestrator takes a message in. Whatever it holds, it gets a run, and is admitted or told why not. */
function expectAnOutcome(body) {
  const decoded = decodeGoal(body);
  const checked = decoded.ok ? checkGoal(decoded.value) : decoded;
  const admitted = checked.ok ? admitGoal(checked.value, policy) : checked;
  expect(Name.safeParse(runIdOfGoalMessage({ body, sequence: 1, stored_at_ms: 1 }, decoded)).success).toBe(
    true,
  );
  if (!admitted.ok) return expect(admitted.problems[0]).toMatch(/\w \S/);
  // What is admitted is stored as JSON, and must be the same goal when it is read again.
  const stored = checkGoal(parseStrictJson(JSON.stringify(checked.value)).value);
  expect(hashOf(stored.value)).toBe(hashOf(checked.value));
}

test("a valid goal is read as it was written and admitted, in any Unicode encoding, with or without a mark", () => {
  const encoding = fc.constantFrom(...ENCODINGS);
  fc.assert(
    fc.property(validGoal, encoding, fc.constantFrom("", "\uFEFF", " \r\n"), (goal, encode, start) => {
      const checked = checkGoal(decodeGoal(encode(start + JSON.stringify(goal))).value);
      expect(checked.problems).toBeUndefined();
      expect(hashOf(checked.value)).toBe(hashOf(goal));
      expect(admitGoal(checked.value, policy).problems).toBeUndefined();
    }),
  );
});

test("a goal whose text is damaged has an outcome", () => {
  const pieces = [...'{}[]",:\\', "1e999", "12345678901234567890", "-0", "\\ud800", "\0", "null"];
  const text = damaged(validGoal.map(JSON.stringify), pieces);
  fc.assert(fc.property(text, (body) => void expectAnOutcome(Buffer.from(body))));
});

test("a goal with any value in the place of any part has an outcome", () => {
  const placesIn = (value) =>
    Object.entries(value).flatMap(([key, part]) => [
      [value, key],
      ...(part && typeof part === "object" ? placesIn(part) : []),
    ]);
  fc.assert(
    fc.property(validGoal, fc.nat(), anyJson, (valid, index, stranger) => {
      const goal = JSON.parse(JSON.stringify(valid));
      const places = placesIn(goal);
      const [holder, key] = places[index % places.length];
      Object.defineProperty(holder, key, { value: stranger });
      expectAnOutcome(Buffer.from(JSON.stringify(goal)));
    }),
  );
});

test("any bytes have an outcome, and what is read of them is whole characters", () => {
  const codeUnits = fc.array(fc.constantFrom(0x61, 0x7b, 0xfeff, 0xd800, 0xdc00, 0x1f600, 0x110000));
  const bytes = fc.oneof(
    fc.uint8Array(),
    codeUnits.map((units) => Buffer.from(Uint16Array.from(units).buffer)),
    codeUnits.map((units) => Buffer.from(Uint32Array.from(units).buffer)),
  );
  fc.assert(
    fc.property(bytes, (body) => {
      expectAnOutcome(body);
      expect(decodeText(body)?.isWellFormed()).not.toBe(false);
    }),
  );
});

test("a key is refused exactly when it stands twice in one object, however it is spelt", () => {
  const escaped = (key) =>
    `"${key.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`;
  const field = fc.tuple(anyText, fc.constantFrom(JSON.stringify, escaped), anyJson);
  fc.assert(
    fc.property(fc.array(field, { maxLength: 6 }), (fields) => {
      const written = fields.map(([key, spell, value]) => `${spell(key)} : ${JSON.stringify(value)}`);
      const keys = new Set(fields.map(([key]) => key));
      expect(parseStrictJson(`[{${written}}]`).ok).toBe(keys.size === fields.length);
    }),
  );
});
