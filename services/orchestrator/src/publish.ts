import { indexRun, markDue, markRequests, queueOf, send, subjects, type Transport } from "@tercet/bus";
import { dueTimeOf, type IssuedTask, publishedTasks, type Run } from "@tercet/contracts";
import type { Webhook } from "@tercet/runtime";
import { askToLearn } from "./memory/learning.ts";
import { noticesBetween } from "./notices.ts";
import { taskFor } from "./tasks.ts";
import { traceparentFor } from "./tracing.ts";

interface Change {
  /** When it is unknown what was published before, everything that still stands is published again. */
  before: Run | undefined | "unknown";
  run: Run;
  /** Of the run's latest log entry. */
  sequence: number;
}

/** What the rest of the system must hear of a decision: tasks, notices, and what the run waits for. */
export async function publishChanges(
  { bus, webhooks }: { bus: Transport; webhooks: Map<string, Webhook> },
  change: Change,
): Promise<void> {
  const { run, sequence } = change;
  const before = change.before === "unknown" ? undefined : change.before;
  const published = before ? publishedTasks(before) : [];
  const tasks = run.stop ? [] : publishedTasks(run).filter((task) => !published.includes(task));
  const notices = [...webhooks].flatMap(([name, { events }]) =>
    noticesBetween(before, run, events).map((notice) =>
      send(bus, subjects.notices(name), notice, { owner: run.run_id, id: `${notice.id}.${name}` }),
    ),
  );
  const due_at = dueTimeOf(run);
  const needsMark = change.before === "unknown" || due_at !== (before && dueTimeOf(before));
  await Promise.all([
    ...tasks.map((task) => publishTask(bus, run, task)),
    ...notices,
    !before?.ending && askToLearn(bus, run),
    markRequests(bus, before, run),
    indexRun(bus, change.before, run),
    needsMark && markDue(bus, run.run_id, { due_at, log_sequence: sequence }),
  ]);
}

function publishTask(bus: Transport, run: Run, issued: IssuedTask): Promise<number> {
  const task = taskFor(run, issued);
  const { task_id } = task;
  // A run's id can be used again after its retention, and a hold removes its tasks. They are then no duplicates.
  const id = `${task_id}.${run.trace.span_id}.${run.times_held ?? 0}`;
  const headers = { traceparent: traceparentFor(run, issued) };
  return send(bus, queueOf(task), task, { owner: run.run_id, task_id, id, headers });
}
