import { formatDollars } from "@tercet/base";
import type { Budget, RunEvent, TaskRef } from "@tercet/contracts";
import {
  budgetOf,
  buildBudget,
  findExhaustedBudget,
  isAcceptedOrSkipped,
  type Run,
  remainingBudget,
} from "@tercet/run";

export function budgetLeft(run: Run): Budget {
  return remainingBudget(budgetOf(run.blueprint.limits), run.usage);
}

export function hasFreeSlot(run: Run): boolean {
  return !run.queued && run.awaited_tasks.length < run.blueprint.limits.max_parallel_steps;
}

/**
 * What the next task may spend, or `undefined` if it must wait. Allowances never add up to more than is left,
 * so the run can overshoot only by the last call of each running task.
 */
export function nextAllowance(run: Run): Budget | undefined {
  const { max_parallel_steps } = run.blueprint.limits;
  if (!hasFreeSlot(run)) return undefined;
  const left = budgetLeft(run);
  const free = buildBudget((field) =>
    run.awaited_tasks.reduce((rest, { allowance }) => rest - allowance[field], left[field]),
  );
  if (findExhaustedBudget(free)) return undefined;

  const unfinished = run.steps.filter((state) => !isAcceptedOrSkipped(state)).length;
  const shares = Math.max(Math.min(max_parallel_steps, unfinished) - run.awaited_tasks.length, 1);
  return buildBudget((field) => free[field] / shares);
}

export const judgesFinishedAttempt = ({ kind }: Pick<TaskRef, "kind">) =>
  kind === "critique" || kind === "merge_check";

export function failAtLimit(run: Run): RunEvent[] {
  const spent = findExhaustedBudget(budgetLeft(run));
  // A verdict on its way may yet finish the run.
  if (!spent || run.awaited_tasks.some((task) => judgesFinishedAttempt(task) || task.kind === "review"))
    return [];
  const { max_tokens, max_cost_usd, max_working_time } = run.blueprint.limits;
  const { input_tokens, output_tokens, cost_usd, working_time_ms } = run.usage;
  const reasons = {
    tokens: `The run has used ${input_tokens + output_tokens} tokens, and its max_tokens is ${max_tokens}.`,
    cost_usd: `The run has cost ${formatDollars(cost_usd)}, and its max_cost_usd is ${max_cost_usd}.`,
    working_time_ms: `The run has worked for ${(working_time_ms / 1000).toFixed(1)}s, and its max_working_time is ${max_working_time}.`,
  };
  return [{ type: "failure_called", reason: reasons[spent] }];
}
