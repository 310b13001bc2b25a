import { indexRun, markDue, markRequests, queueOf, send, subjects, type Transport } from "@tercet/bus";
import { dueTimeOf, type IssuedTask, type Notice, publishedTasks, type Run } from "@tercet/contracts";
import type { Webhook } from "@tercet/runtime";
import { askToLearn } from "./memory/learning.ts";
import { type DueNotice, noticesBetween } from "./notices.ts";
import type { OtherConfigs } from "./other-configs.ts";
import { taskFor } from "./tasks.ts";
import { traceparentFor } from "./tracing.ts";

export interface Outlets {
  bus: Transport;
  webhooks: Map<string, Webhook>;
  otherConfigs?: OtherConfigs;
}

interface Change {
  /** When it is unknown what was published before, everything that still stands is published again. */
  before: Run | undefined | "unknown";
  run: Run;
  /** Of the run's latest log entry. */
  sequence: number;
}

/** What the rest of the system must hear of a decision: tasks, notices, and what the run waits for. */
export async function publishChanges(outlets: Outlets, change: Change): Promise<void> {
  const { bus } = outlets;
  const { run, sequence } = change;
  const before = change.before === "unknown" ? undefined : change.before;
  const published = before ? publishedTasks(before) : [];
  const tasks = run.stop ? [] : publishedTasks(run).filter((task) => !published.includes(task));
  const due_at = dueTimeOf(run);
  const needsMark = change.before === "unknown" || due_at !== (before && dueTimeOf(before));
  await Promise.all([
    ...tasks.map((task) => publishTask(bus, run, task)),
    publishNotices(outlets, noticesBetween(before, run)),
    !before?.ending && askToLearn(bus, run),
    markRequests(bus, before, run),
    indexRun(bus, change.before, run),
    needsMark && markDue(bus, run.run_id, { due_at, log_sequence: sequence }),
  ]);
}

/** For the other orchestrators' webhooks too, since any of them may be the one that records an event. */
async function publishNotices({ bus, webhooks, otherConfigs }: Outlets, notices: DueNotice[]): Promise<void> {
  if (notices.length === 0) return;
  const own = [...webhooks].map(([name, { events }]): [string, string[]] => [name, events]);
  const all = [...own, ...((await otherConfigs?.webhooks()) ?? [])];
  const sending = notices.flatMap(({ type, run_id, id, body }) => {
    const names = new Set(all.flatMap(([name, events]) => (events.includes(type) ? [name] : [])));
    return [...names].map((name) =>
      send(bus, subjects.notices(name), { id, body: body() } satisfies Notice, {
        owner: run_id,
        id: `${id}.${name}`,
      }),
    );
  });
  await Promise.all(sending);
}

function publishTask(bus: Transport, run: Run, issued: IssuedTask): Promise<number> {
  const task = taskFor(run, issued);
  const { task_id } = task;
  // A run's id can be used again after its retention, and a hold removes its tasks. They are then no duplicates.
  const id = `${task_id}.${run.trace.span_id}.${run.times_held ?? 0}`;
  const headers = { traceparent: traceparentFor(run, issued) };
  return send(bus, queueOf(task), task, { owner: run.run_id, task_id, id, headers });
}
