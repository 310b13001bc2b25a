import {
  headersOfIssuer,
  headersOfTurn,
  OutputReader,
  sendJson,
  subjects,
  type Transport,
} from "@tercet/bus";
import type { Webhook } from "@tercet/config";
import type { IssuedTask, Task, WebhookNotice } from "@tercet/contracts";
import { dueTimeOf, publishedTasks, type Run, specialistOf } from "@tercet/run";
import { storeDueMarker } from "../due-times/due-markers.ts";
import { updateOpenMarkers } from "../markers/open-markers.ts";
import { updateRunIndex } from "../markers/run-index.ts";
import { queueLearning } from "../memory/learning.ts";
import type { OtherConfigs } from "../messages/other-configs.ts";
import { storeResult } from "../results/store-result.ts";
import { taskFor } from "../tasks/task-message.ts";
import { turnFor } from "../tasks/task-turn.ts";
import { traceparentFor } from "../tracing/span-ids.ts";
import { noticesBetween, type PendingNotice } from "../webhooks/notices.ts";
import { withSharedValuesStored } from "./shared-values.ts";
import { announceEndToWorkers } from "./stop-tasks.ts";

/** A webhook is sent references in the place of outputs that are past this. */
const NOTICE_OUTPUT_BYTES = 16 * 2 ** 20;

export interface PublishDeps {
  bus: Transport;
  webhooks: Map<string, Webhook>;
  otherConfigs?: OtherConfigs;
  /** This orchestrator's name, if reports can be handed to it. */
  issuer?: string;
}

export interface Change {
  /** When it is unknown what was published before, everything that still stands is published again. */
  before: Run | undefined | "unknown";
  run: Run;
  /** Of the run's latest log entry. */
  sequence: number;
}

/** What the rest of the system must hear of a decision: tasks, notices, and what the run waits for. */
export async function publishChanges(deps: PublishDeps, change: Change): Promise<void> {
  const { bus } = deps;
  const { run, sequence } = change;
  const before = change.before === "unknown" ? undefined : change.before;
  // An orchestrator may have died while it admitted the run before, so an admission publishes every task.
  const published = before && (run.queued || !before.queued) ? publishedTasks(before) : [];
  const tasks = run.pending_stop ? [] : publishedTasks(run).filter((task) => !published.includes(task));
  const due_at = dueTimeOf(run);
  const needsMark = change.before === "unknown" || due_at !== (before && dueTimeOf(before));
  await Promise.all([
    ...tasks.map((task) => publishTask(deps, run, task)),
    publishNotices(deps, noticesBetween(before, run)),
    !before?.ending && queueLearning(bus, run),
    updateOpenMarkers(bus, before, run),
    storeResult(bus, change.before, run),
    !before?.ending && announceEndToWorkers(bus, run),
    updateRunIndex(bus, change.before, run),
    needsMark && storeDueMarker(bus, run.run_id, { due_at, log_sequence: sequence }),
  ]);
}

/** For the other orchestrators' webhooks too, since any of them may be the one that records an event. */
async function publishNotices(
  { bus, webhooks, otherConfigs }: PublishDeps,
  notices: PendingNotice[],
): Promise<void> {
  if (notices.length === 0) return;
  const own = [...webhooks].map(([name, { events }]): [string, string[]] => [name, events]);
  const all = [...own, ...((await otherConfigs?.listWebhooks()) ?? [])];
  const sending = notices.flatMap(({ type, run_id, id, body }) => {
    const names = new Set(all.flatMap(([name, events]) => (events.includes(type) ? [name] : [])));
    return [...names].map(async (name) =>
      sendJson(
        bus,
        subjects.notices(name),
        {
          id,
          body: JSON.stringify(await new OutputReader(bus.blobs, NOTICE_OUTPUT_BYTES).fillIn(body())),
        } satisfies WebhookNotice,
        {
          owner: run_id,
          id: `${id}.${name}`,
        },
      ),
    );
  });
  await Promise.all(sending);
}

async function publishTask({ bus, issuer }: PublishDeps, run: Run, issued: IssuedTask): Promise<number> {
  const task = await withSharedValuesStored(bus, taskFor(run, issued));
  const { task_id } = task;
  // A run's id can be used again after its retention, and a hold removes its tasks. They are then no duplicates.
  const id = `${task_id}.${run.trace.span_id}.${run.times_held_after_restore ?? 0}`;
  const headers = {
    traceparent: traceparentFor(run, issued),
    ...headersOfTurn(turnFor(run, issued)),
    ...headersOfIssuer(issuer),
  };
  return sendJson(bus, queueOf(task), task, { owner: run.run_id, task_id, id, headers });
}

function queueOf(task: Task): string {
  if (task.kind === "setup") return subjects.executeTasks(task.specialist);
  if (task.kind === "plan") return subjects.planTasks;
  if (task.kind === "execute") return subjects.executeTasks(specialistOf(task.step));
  return subjects.critiqueTasks;
}
