import { QueueReason, type RunEvent } from "@tercet/contracts";
import type { Run } from "@tercet/run";

/** What a decision depends on besides its run and its input, which only the shell can find out. */
export interface Terms {
  /** The run may issue no task. */
  queued?: QueueReason;
  /** The most that each new task may spend before it reports. */
  scope_allowance_usd?: number;
  read_outputs?: Run["read_outputs"];
}

export function underTerms(run: Run | undefined, { queued, read_outputs }: Terms): Run | undefined {
  if (!run || !(queued || read_outputs)) return run;
  return { ...run, read_outputs, queued: queued ? { ...queued, since: run.started_at } : run.queued };
}

export function withTermsRecorded(events: RunEvent[], { queued, scope_allowance_usd }: Terms): RunEvent[] {
  if (queued && events.length > 0 && events.at(-1)?.type !== "run_ended")
    return [...events, { type: "run_queued", ...queued }];
  if (scope_allowance_usd === undefined) return events;
  return events.map((event) =>
    event.type === "task_issued" ? { ...event, task: { ...event.task, scope_allowance_usd } } : event,
  );
}

/** The terms under which these events were decided. */
export function termsIn(events: RunEvent[]): Terms {
  return {
    queued: QueueReason.safeParse(events.find((event) => event.type === "run_queued")).data,
    scope_allowance_usd: events.find((event) => event.type === "task_issued")?.task.scope_allowance_usd,
  };
}

/** For a run whose turn has not come after all. */
export function updateQueueReason(run: Run | undefined, queued: QueueReason): RunEvent[] {
  const isNews =
    run?.queued && (run.queued.cause !== queued.cause || run.queued.needs_model !== queued.needs_model);
  return isNews ? [{ type: "run_queued", ...queued }] : [];
}
