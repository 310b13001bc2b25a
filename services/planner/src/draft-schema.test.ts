import { expect, test } from "vitest";
import { answerSchemaFor } from "./draft-schema.ts";

test("a revision's answer schema names no step, because it outlasts an erasure in the prompt's head", () => {
  const unfinished = [{ step: { id: "refund-ada" }, standing: "It has begun.", unaccepted_changes: [{}] }];
  const task = { terms: { executors: { default: {} } }, revising: { unfinished } };
  const schema = JSON.stringify(answerSchemaFor(task, new Map()));
  expect(schema).toMatch(/unchanged_steps.*keeps_changes_of/);
  expect(schema).not.toContain("refund-ada");
});
