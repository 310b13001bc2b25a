import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../../contracts/src/goals/limits.ts";
import { checkGoal } from "../goals/check-goal.ts";
import { lowerLimits } from "./limits.ts";

const START = "2026-01-01T12:00:00.000Z";

test.each([
  ["max_attempts", 3, 99, 3],
  ["max_replans", 3, 0, 0],
  ["max_working_time", "2h", "90m", "90m"],
  ["max_working_time", "2h", "1d", "2h"],
  ["max_wait", undefined, "1d", "1d"],
  ["max_wait", "1h", undefined, "1h"],
  ["deadline", "2h", "2026-01-01T14:30:00+01:00", "2026-01-01T14:30:00+01:00"],
  ["deadline", "2h", "2026-01-01T14:30:00Z", "2h"],
])("%s of %s, with %s in the goal, is %s", (name, given, wanted, result) => {
  expect(lowerLimits({ ...DEFAULT_LIMITS, [name]: given }, { [name]: wanted }, START)[name]).toBe(result);
});

test.each([
  [{ max_wait: 30 }, "limits.max_wait must be a time with a unit"],
  [{ max_attempt_time: "0s" }, "must be more than 0"],
  [{ max_wait: "99999999999d" }, "is over the limit"],
  [{ deadline: "2030-01-01T09:00:00" }, "a moment with its zone"],
])("%j is refused", (limits, problem) => {
  expect(checkGoal({ goal: "g", limits }).problems).toEqual([expect.stringContaining(problem)]);
});
