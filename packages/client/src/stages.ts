import { readJournal, type Transport } from "@tercet/bus";
import { type JournalEntry, type LogEntry, ROLE_OF, type Role, type TaskRef } from "@tercet/contracts";

/** One role's work on one attempt. */
export interface Stage {
  kind: TaskRef["kind"];
  role: Role;
  step_id: string | null;
  attempt_id: string;
  journal: JournalEntry[];
}

export function readStages(bus: Transport, run_id: string, log: LogEntry[]): Promise<Stage[]> {
  const tasks = log
    .flatMap(({ events }) => events)
    // A resumption writes on in the journal of the task that it resumes.
    .flatMap((event) => (event.type === "task_issued" && event.task.resumption === 0 ? [event.task] : []));
  return Promise.all(
    tasks.map(async ({ kind, step_id = null, attempt_id }) => {
      const role = ROLE_OF[kind];
      return {
        kind,
        role,
        step_id,
        attempt_id,
        journal: await readJournal(bus, { run_id, role, attempt_id }),
      };
    }),
  );
}
