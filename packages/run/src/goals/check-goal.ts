import { type Checked, check } from "@tercet/base";
import { Goal, MAX_GOAL_BYTES } from "@tercet/contracts";
import { findPlanProblems } from "../plans/check-plan.ts";
import { findChecksProblems, findOutputProblems } from "../plans/check-step.ts";

export function checkGoal(value: unknown): Checked<Goal> {
  const checked = check(Goal, value);
  if (!checked.ok) return checked;
  const { run_id, workspace, plan, checks, output } = checked.value;
  if (workspace?.snapshot?.startsWith(`${run_id}/`) === false)
    return {
      ok: false,
      problems: ["workspace.snapshot was uploaded for another run_id; upload the folder again"],
    };
  const planProblems = plan ? findPlanProblems(plan, { goal: checked.value, keptIds: [] }) : [];
  const problems = [
    ...planProblems.map((text) => `plan.${text}`),
    ...findChecksProblems(checks),
    ...findOutputProblems(output),
  ];
  return problems.length === 0 ? checked : { ok: false, problems };
}

export function findGoalSizeProblem(bytes: number): string | undefined {
  if (bytes <= MAX_GOAL_BYTES) return undefined;
  const size = `${Math.ceil(bytes / 1024)} KiB, over the limit of ${MAX_GOAL_BYTES / 1024} KiB`;
  return `the goal is ${size}; shorten goal and input, and let a tool fetch large data`;
}
