import { expect, test } from "vitest";
import { findReasonToAskApproval } from "./approval-rules.ts";

const LARGE = { amount: { above: 100 } };

test.each([
  [LARGE, { amount: 100 }, undefined],
  [LARGE, { amount: 100.01 }, "amount is above 100"],
  [LARGE, { amount: "5" }, "amount is not a number"],
  [LARGE, { amount: [5] }, "amount is not a single value"],
  [LARGE, {}, "amount is missing"],
  [{ amount: { above: 100, below: 0 } }, { amount: -1 }, "amount is below 0"],
  [{ "/to/env": { one_of: ["prod"] } }, { to: { env: " PROD" } }, '/to/env is " PROD"'],
  [{ "/to/env": { one_of: ["prod"] } }, { to: { env: "test" } }, undefined],
  [
    { ...LARGE, currency: { none_of: ["USD"] } },
    { amount: 1, currency: "usd" },
    'currency is none of ["USD"]',
  ],
  [{ currency: { none_of: ["USD"] } }, { currency: "USD" }, undefined],
  [{ path: { matches: "^/etc" } }, { path: "/etc/passwd" }, 'path matches "^/etc"'],
  [{ path: { matches: "^/etc" } }, { path: "/tmp/etc" }, undefined],
])("%j of %j: %s", (approval, args, reason) => {
  expect(findReasonToAskApproval(approval, args)).toBe(reason);
});
