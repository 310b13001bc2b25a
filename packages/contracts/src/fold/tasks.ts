import { type Run, stepOf, type UsageByRole } from "../run.ts";
import { type IssuedTask, type Report, ROLE_OF, type TaskRef } from "../task.ts";
import { sumTallies } from "../tool-tally.ts";
import { addUsage, NO_USAGE } from "../usage.ts";
import { withAttempt, withProgress, withStep } from "./steps.ts";

const without = <T extends TaskRef>(tasks: T[], { task_id }: TaskRef) =>
  tasks.filter((task) => task.task_id !== task_id);

export function defer(run: Run, task: TaskRef): Run {
  return underWay({ ...run, deferred: [...run.deferred, task] }, task);
}

export function issue(run: Run, task: IssuedTask): Run {
  const run_tasks =
    task.step_id === undefined && task.resumption === 0 ? [...run.run_tasks, task] : run.run_tasks;
  return underWay(
    { ...run, awaited: [...run.awaited, task], deferred: without(run.deferred, task), run_tasks },
    task,
  );
}

function underWay(run: Run, { step_id, kind }: TaskRef): Run {
  return withProgress(run, step_id, { status: kind === "execute" ? "executing" : "judging" });
}

/** The task is no longer awaited, and what it spent and wrote is on the record. */
export function settle(
  run: Run,
  task: TaskRef,
  { usage, writes, tools }: Pick<Report, "usage" | "writes" | "tools">,
): Run {
  const role = ROLE_OF[task.kind];
  const charge = (sums: UsageByRole) => ({ ...sums, [role]: addUsage(sums[role] ?? NO_USAGE, usage) });
  const charged = {
    ...withStep(run, task.step_id, (state) => ({ ...state, usage: charge(state.usage) })),
    awaited: without(run.awaited, task),
    usage: addUsage(run.usage, usage),
    usage_by_role: charge(run.usage_by_role),
  };
  if (task.kind !== "execute" || !writes) return charged;
  const earlier = stepOf(run, task.step_id).attempts.at(-1)?.tools ?? [];
  return withAttempt(charged, task.step_id, {
    writes,
    ...(tools && { tools: sumTallies([...earlier, ...tools]) }),
  });
}
