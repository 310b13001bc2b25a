import { ProtocolError } from "@modelcontextprotocol/client";
import { expect, test } from "vitest";
import { isRefusalOfCall, RateLimitError, wasRejectedBeforeRunning } from "./refusals.ts";

test.each([
  [-32602, "amount: expected a whole number", true],
  [-32601, "Method not found", true],
  [-32602, "Output validation error: Invalid structured content for tool pay", false],
  [-32602, "Invalid tools/call result: content is missing", false],
  [-32603, "Internal error", false],
])("the error %i, %j, shows that the tool never ran: %s", (code, message, expected) => {
  expect(wasRejectedBeforeRunning(new ProtocolError(code, message))).toBe(expected);
});

test.each([
  ["Input validation error: Invalid arguments for tool pay: amount is required", true],
  ["MCP error -32602: Tool pay not found", true],
  ["Input validation error: 'amount' is a required property", true],
  ["MCP error -32602: Input validation error: Invalid arguments for tool notify: to is required", false],
  ["Paid, but then: Unknown tool: pay", false],
])("the result %j is the server's own refusal: %s", (text, expected) => {
  expect(isRefusalOfCall(text, "pay")).toBe(expected);
});

test("Retry-After is a number of seconds or a date, and anything else is none", () => {
  const waitFor = (header, more) =>
    new RateLimitError(new Headers({ ...(header && { "retry-after": header }), ...more })).retryAfterMs;
  expect(waitFor("Fri, 01 Jan 2027 00:00:07 GMT", { date: "Fri, 01 Jan 2027 00:00:00 GMT" })).toBe(7_000);
  expect(["2", null, "soon"].map(waitFor)).toEqual([2_000, undefined, undefined]);
  expect(waitFor("Fri, 01 Jan 2999 00:00:00 GMT")).toBeGreaterThan(86_400_000);
});
