import { ExactNumber } from "@tercet/base";
import { expect, test } from "vitest";
import { parseStepAnswer } from "./answer.ts";

test.each([
  ['{"a": [1]}', { a: [1] }],
  ["42", 42],
  ["plain words", "plain words"],
  ["1.10", "1.10"],
  ['{"id": 12345678901234567890}', { id: new ExactNumber("12345678901234567890") }],
])("the output %s becomes %j", (output, value) => {
  const answer = { output, tool_calls_made: [], files_changed: [], error: "", status: "completed" };
  expect(parseStepAnswer(answer).value.output).toEqual(value);
});

test.each([
  ["string", "12345"],
  ["number", 12345],
])("digits are a %s if the step's schema asks for one", (type, output) => {
  const answer = { output: "12345", tool_calls_made: [], files_changed: [], error: "", status: "completed" };
  expect(
    parseStepAnswer(answer, [{ name: "result", type: "json_schema", expected: { type } }]).value.output,
  ).toBe(output);
});
