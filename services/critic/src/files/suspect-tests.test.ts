import { expect, test } from "vitest";
import { findMocksOfChanges } from "./suspect-tests.ts";

test.each([
  ["src/money.ts", "test/a.test.ts", '+vi.mock("../src/money.js", () => ({}));', true],
  ["src/money/index.js", "src/a.spec.js", "+jest.mock(\n+  './money'", true],
  ["src/lib/money.ts", "test/a.ts", '+mock.module("@/lib/money")', true],
  ["shop/money.py", "test_a.py", '+@patch("shop.money.total")', true],
  ["src/money.ts", "test/a.test.ts", '+vi.mock("../src/clock.js");', false],
  ["src/money.ts", "test/a.test.ts", ' vi.mock("../src/money.js");', false],
])("a change to %s, and %s with %j: %s", (changed, path, diff, flagged) => {
  expect(findMocksOfChanges([{ path, diff }], [{ path: changed }, { path }])).toHaveLength(flagged ? 1 : 0);
});
