import { expect, test } from "vitest";
import { canCatchWrongResult } from "./planning-quality.ts";

const EVERY_TYPE = ["null", "boolean", "number", "string", "array", "object"];

test.each([
  ["output_exists", undefined],
  ["custom", "The total is right"],
  ["json_schema", {}],
  ["json_schema", { title: "Answer", description: "The answer" }],
  ["json_schema", { type: EVERY_TYPE }],
  ["json_schema", { properties: { total: {} }, required: [], additionalProperties: true }],
  ["json_schema", { anyOf: [{ type: "number" }, {}] }],
  ["json_schema", { $ref: "#/$defs/anything", $defs: { anything: {} } }],
  ["json_schema", { minLength: 1 }],
  ["matches_regex", ".*"],
  ["matches_regex", "^"],
  ["matches_regex", "(refunded)?"],
  ["matches_regex", "refunded|"],
  ["matches_regex", "^[\\s\\S]*$"],
  ["matches_regex", ".+"],
  ["matches_regex", "\\S"],
  ["matches_regex", "\\w+"],
])("%s %j cannot catch a wrong result", (type, expected) => {
  expect(canCatchWrongResult({ name: "a", type, expected })).toBe(false);
});

test.each([
  ["tool_called", "shop__refund"],
  ["file_exists", "report.md"],
  ["command", "npm test"],
  ["contains_text", "refunded"],
  ["matches_regex", "\\d+"],
  ["matches_regex", "^[^!]*$"],
  ["matches_regex", "^[\\s\\S]{1,280}$"],
  ["json_schema", { type: "object" }],
  ["json_schema", { required: ["total"] }],
  ["json_schema", { properties: { total: { type: "number" } } }],
  ["json_schema", { items: { type: "string" } }],
  ["json_schema", { not: { const: "failed" } }],
  ["json_schema", { minimum: 0 }],
])("%s %j can catch a wrong result", (type, expected) => {
  expect(canCatchWrongResult({ name: "a", type, expected })).toBe(true);
});
