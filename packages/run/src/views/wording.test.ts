import { expect, test } from "vitest";
import { describeCostByRole } from "./wording.ts";

test.each([
  [[0.00004, 0.00004, 0.00004], "planner $0.0001 + executor $0.0000 + critic $0.0000"],
  [[0.00016, 0.00016, 0.00016], "planner $0.0002 + executor $0.0002 + critic $0.0001"],
  [[0.004, 12.004, 0.003], "planner $0.01 + executor $12.00 + critic $0.00"],
  [[0, 0.29, 0.57], "planner $0.0000 + executor $0.2900 + critic $0.5700"],
])("the costs %j add up to their total as they are shown", ([planner, executor, critic], text) => {
  const byRole = {
    planner: { cost_usd: planner },
    executor: { cost_usd: executor },
    critic: { cost_usd: critic },
  };
  expect(describeCostByRole(planner + executor + critic, byRole)).toBe(text);
});
