// The console bundles this file, so it imports only types from other packages.
import type { Role, RunActivity, RunView, TaskActivity, Usage } from "@tercet/contracts";
import { addUsage, NO_USAGE } from "../budget/usage.ts";

/** The view with all that has been used so far. Both arguments must come from the same state of the run. */
export function withLiveUsage<View extends RunView>(
  view: View,
  { usage, usage_by_role, tasks }: RunActivity,
): View {
  const tasksOfStep = new Map<string | null, TaskActivity[]>();
  const batchOf = new Map(view.steps.map(({ id, item_of }) => [id, item_of]));
  for (const task of tasks)
    for (const id of [task.step_id, batchOf.get(task.step_id ?? "")])
      if (id) tasksOfStep.set(id, [...(tasksOfStep.get(id) ?? []), task]);
  return {
    ...view,
    usage: addUsage(view.usage, usage),
    usage_by_role: byRole((role) => addUsage(view.usage_by_role[role], usage_by_role[role])),
    steps: view.steps.map((step) => {
      const own = tasksOfStep.get(step.id);
      if (!own) return step;
      const usedBy = (role: Role) => sumUsage(own.filter((task) => task.role === role));
      return { ...step, usage_by_role: byRole((role) => addUsage(step.usage_by_role[role], usedBy(role))) };
    }),
  };
}

export const sumUsage = (tasks: TaskActivity[]) =>
  tasks.reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE);

export const byRole = (usageOf: (role: Role) => Usage): Record<Role, Usage> => ({
  planner: usageOf("planner"),
  executor: usageOf("executor"),
  critic: usageOf("critic"),
});
