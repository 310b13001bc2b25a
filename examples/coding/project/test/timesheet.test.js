import assert from "node:assert/strict";
import { test } from "node:test";
import { totalHours } from "../src/timesheet.js";

test("entries add up", () => {
  assert.equal(totalHours(["90m", "2h"]), 3.5);
});

test("an entry may have several parts", () => {
  assert.equal(totalHours(["1h 30m", "30m"]), 2);
});
