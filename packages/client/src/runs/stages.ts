import { readJournal, type Transport } from "@tercet/bus";
import { AttemptId, JournalEntry, type LogEntry, Name, Role, TaskRef } from "@tercet/contracts";
import { ROLE_OF_TASK } from "@tercet/run";
import * as z from "zod";

/** A stage is one role's work on one attempt. */
export const Stage = z.object({
  kind: TaskRef.shape.kind,
  role: Role,
  step_id: Name.nullable(),
  attempt_id: AttemptId,
  journal: z.array(JournalEntry),
});
export type Stage = z.infer<typeof Stage>;

/** Returns one task for each stage. A task that resumes an attempt is left out, because it shares the first task's journal. */
export function firstTasksIn(log: LogEntry[]): TaskRef[] {
  return log
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.type === "task_issued" && event.task.resumption === 0 ? [event.task] : []));
}

export function readStages(bus: Transport, run_id: string, tasks: TaskRef[]): Promise<Stage[]> {
  return Promise.all(
    tasks.map(async ({ kind, step_id = null, attempt_id }) => {
      const role = ROLE_OF_TASK[kind];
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
