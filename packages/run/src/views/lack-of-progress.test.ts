import { expect, test } from "vitest";
import { explainLackOfProgress } from "./lack-of-progress.ts";

const executor = (...unlisted_servers) => ({
  service: "executor",
  specialists: ["default"],
  unlisted_servers,
});

test.each([
  ["planner", [executor("shop"), executor()], true],
  ["executor", [executor("shop")], true],
  ["executor", [executor("shop"), executor()], false],
  ["critic", [executor("shop")], false],
])(
  "a starting tool server is a reason only for a run that waits for it (%#)",
  (role, executors, isReason) => {
    const workers = [...["orchestrator", "planner", "critic"].map((service) => ({ service })), ...executors];
    const run = { status: "running", tasks: [{ role }] };
    expect(explainLackOfProgress(run, { workers, catalogue: { starting: true } })).toEqual(
      isReason ? ["A tool server is still starting."] : [],
    );
  },
);
