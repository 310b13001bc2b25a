import type { Role, RunView, TaskRef, Usage } from "@tercet/contracts";
import { addUsage, NO_USAGE } from "../budget/usage.ts";
import type { CallSummary, JournalProgress, TaskProgress } from "../journal/progress.ts";
import { publishedTasks, type Run } from "../state/run.ts";
import { ROLE_OF_TASK } from "../tasks/task-ids.ts";

export interface TaskActivity extends TaskProgress {
  task_id: string;
  kind: TaskRef["kind"];
  role: Role;
  step_id: string | null;
  /** These two are of the whole attempt, with its earlier resumptions. */
  tool_calls: number;
  latest_calls: CallSummary[];
}

/** What a run's open tasks have in their journals, and its log does not have yet. */
export interface RunActivity {
  /** Add this to the usage of the same state of the run. A later state may already include it. */
  usage: Usage;
  usage_by_role: Record<Role, Usage>;
  tasks: TaskActivity[];
}

/**
 * Only the tasks that this state of the run awaits are counted. A journal may be ahead of the state, with a report or with
 * a later resumption, and still nothing is counted twice.
 */
export function activityOf(run: Run, journalOf: (task: TaskRef) => JournalProgress | undefined): RunActivity {
  const issuedAt = new Map(run.task_issue_times.map(({ task_id, at }) => [task_id, at]));
  const tasks = run.awaited_tasks.map((task): TaskActivity => {
    const { task_id, kind, step_id = null } = task;
    const journal = journalOf(task);
    const progress = journal?.tasks.get(task_id) ?? {
      state: "waiting_for_worker",
      since: issuedAt.get(task_id) ?? run.started_at,
      detail: null,
      usage: NO_USAGE,
    };
    return {
      task_id,
      kind,
      role: ROLE_OF_TASK[kind],
      step_id,
      ...progress,
      tool_calls: journal?.toolCalls ?? 0,
      latest_calls: journal?.latestCalls ?? [],
    };
  });
  return {
    usage: sumUsage(tasks),
    usage_by_role: byRole((role) => sumUsage(tasks.filter((task) => task.role === role))),
    // A run that is held after a restore has spent what its journals say, but nobody works on its tasks.
    tasks: publishedTasks(run).length > 0 ? tasks : [],
  };
}

/** The view with all that has been used so far. Both arguments must come from the same state of the run. */
export function withLiveUsage(view: RunView, { usage, usage_by_role, tasks }: RunActivity): RunView {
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

const sumUsage = (tasks: TaskActivity[]) => tasks.reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE);

const byRole = (usageOf: (role: Role) => Usage): Record<Role, Usage> => ({
  planner: usageOf("planner"),
  executor: usageOf("executor"),
  critic: usageOf("critic"),
});
