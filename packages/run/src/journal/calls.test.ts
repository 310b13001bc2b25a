import { expect, test } from "vitest";
import { tallyCalls, withCallsBesideReplies } from "./calls.ts";

const read = (call_id) => ({ type: "tool_call", call_id, tool: call_id });
const result = (call_id, ok, duration_ms) => ({ type: "tool_result", call_id, ok, duration_ms });

test("each try at a read of a group is tallied with its own result", () => {
  const firstTries = [read("a"), read("b"), read("c"), result("c", true, 3)];
  const secondTries = [read("a"), read("b"), result("a", true, 5), result("b", false, 7)];
  expect(tallyCalls([...firstTries, ...secondTries])).toEqual([
    { tool: "a", calls: 2, failures: 1, time_ms: 5 },
    { tool: "b", calls: 2, failures: 2, time_ms: 7 },
    { tool: "c", calls: 1, failures: 0, time_ms: 3 },
  ]);
  expect(tallyCalls([read("a"), read("b"), { type: "claim" }])).toEqual([]);
});

test("a group's calls move down to their replies, and never past a claim", () => {
  const [a, b, c, resultOfA, resultOfB] = [read("a"), read("b"), read("c"), result("a"), result("b")];
  const claim = { type: "claim" };
  expect(withCallsBesideReplies([a, b, c, resultOfA, resultOfB, claim])).toEqual([
    a,
    resultOfA,
    b,
    resultOfB,
    c,
    claim,
  ]);
});
