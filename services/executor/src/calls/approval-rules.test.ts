import { ExactNumber } from "@tercet/base";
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

test("a gate compares all the digits", () => {
  const ID = new ExactNumber("1234567890123456789");
  const asks = (condition, digits) =>
    findReasonToAskApproval({ n: condition }, { n: new ExactNumber(digits) });
  expect(asks({ above: 100 }, "100.00000000000000000001")).toBe("n is above 100");
  expect(asks({ above: 100 }, "99.99999999999999999999")).toBeUndefined();
  expect(asks({ below: 0 }, "-1e-400")).toBe("n is below 0");
  expect(asks({ one_of: [ID.digits] }, ID.digits)).toBe(`n is ${ID}`);
  expect(asks({ one_of: [ID.digits] }, "1234567890123456788")).toBeUndefined();
});
