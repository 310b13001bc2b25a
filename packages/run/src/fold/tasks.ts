import type { IssuedTask, Report, TaskRef } from "@tercet/contracts";
import { addUsage, NO_USAGE } from "../budget/usage.ts";
import { sumTallies } from "../journal/tool-tallies.ts";
import { stepOf } from "../state/queries.ts";
import type { Run, UsageByRole } from "../state/run.ts";
import { ROLE_OF_TASK } from "../tasks/task-ids.ts";
import { withAttempt, withMergeCheckBegun, withProgress, withStep } from "./steps.ts";

const without = <T extends Pick<TaskRef, "task_id">>(tasks: T[], { task_id }: TaskRef) =>
  tasks.filter((task) => task.task_id !== task_id);

export function withDeferredTask(run: Run, task: TaskRef): Run {
  return withStepInProgress({ ...run, deferred_tasks: [...run.deferred_tasks, task] }, task);
}

export function withDroppedTask(run: Run, task: TaskRef): Run {
  return { ...run, deferred_tasks: without(run.deferred_tasks, task) };
}

export function withIssuedTask(run: Run, task: IssuedTask, at: string): Run {
  const run_level_tasks =
    task.step_id === undefined && task.resumption === 0
      ? [...run.run_level_tasks, task]
      : run.run_level_tasks;
  const isNewMergeCheck = task.kind === "merge_check" && task.resumption === 0;
  return withStepInProgress(
    {
      ...(isNewMergeCheck ? withMergeCheckBegun(run, task.step_id) : run),
      awaited_tasks: [...run.awaited_tasks, task],
      task_issue_times: [...run.task_issue_times, { task_id: task.task_id, at }],
      deferred_tasks: without(run.deferred_tasks, task),
      run_level_tasks,
      has_issued_task: true,
      is_planner_out_of_date:
        task.kind === "plan" && task.resumption === 0 ? undefined : run.is_planner_out_of_date,
    },
    task,
  );
}

function withStepInProgress(run: Run, { step_id, kind }: TaskRef): Run {
  if (kind === "execute")
    return withStep(run, step_id, (state) => ({
      ...state,
      progress: { status: "executing" },
      proposal: undefined,
    }));
  return withProgress(run, step_id, { status: kind === "write_check" ? "checking_writes" : "judging" });
}

/** Removes the task from the awaited tasks, and records its usage and its writes. */
export function finishTask(
  run: Run,
  task: TaskRef,
  { usage, writes, checkpoint, tools }: Pick<Report, "usage" | "writes" | "checkpoint" | "tools">,
): Run {
  const role = ROLE_OF_TASK[task.kind];
  const charge = (sums: UsageByRole) => ({ ...sums, [role]: addUsage(sums[role] ?? NO_USAGE, usage) });
  const charged = {
    ...withStep(run, task.step_id, (state) => ({ ...state, usage: charge(state.usage) })),
    awaited_tasks: without(run.awaited_tasks, task),
    task_issue_times: without(run.task_issue_times, task),
    usage: addUsage(run.usage, usage),
    usage_by_role: charge(run.usage_by_role),
  };
  if (task.kind !== "execute" || !writes) return charged;
  const earlier = stepOf(run, task.step_id).attempts.at(-1)?.tools ?? [];
  return withAttempt(charged, task.step_id, {
    writes,
    ...(checkpoint && { checkpoint }),
    ...(tools && { tools: sumTallies([...earlier, ...tools]) }),
  });
}

/** A task's cost counts on the day on which it is logged. */
export function withCost(run: Run, { cost_usd }: Report["usage"], at: string): Run {
  if (cost_usd === 0) return run;
  const day = at.slice(0, 10);
  const earlier = run.spent_on_day?.day === day ? run.spent_on_day.cost_usd : 0;
  return { ...run, spent_on_day: { day, cost_usd: earlier + cost_usd } };
}
