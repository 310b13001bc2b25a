import type { RunActivity, TaskActivity, TaskRef } from "@tercet/contracts";
import { NO_USAGE } from "../budget/usage.ts";
import type { JournalProgress } from "../journal/progress.ts";
import { publishedTasks } from "../state/queries.ts";
import type { Run } from "../state/run.ts";
import { ROLE_OF_TASK } from "../tasks/task-ids.ts";
import { byRole, sumUsage } from "./live-usage.ts";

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
