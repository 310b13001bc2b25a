// This file imports only types, so that the console can bundle it. Its texts are not yet safe for a terminal.
import type { CallSummary, TaskActivity } from "@tercet/contracts";

const WORK_OF_TASK: Record<TaskActivity["kind"], string | undefined> = {
  setup: "setup",
  plan: "planning",
  execute: undefined,
  write_check: "write check",
  critique: "verdict",
  merge_check: "merge check",
  review: "final review",
};

/** Which part of a step's or a run's work the task is. The executor's attempt at a step needs no name. */
export const describeWorkOfTask = ({ kind }: Pick<TaskActivity, "kind">) => WORK_OF_TASK[kind];

/** Names a task among those of its run, such as "fetch", "fetch, write check" or "planning". */
export function describeTask(task: Pick<TaskActivity, "kind" | "step_id">): string {
  return [task.step_id, describeWorkOfTask(task)].filter(Boolean).join(", ");
}

/** Such as "waiting for the model for 4 min". `now` must come from the bus's clock. */
export function describeActivity(
  { state, since, detail }: Pick<TaskActivity, "state" | "since" | "detail">,
  now: Date,
): string {
  const duration = `for ${formatWait(now.getTime() - Date.parse(since))}`;
  switch (state) {
    case "waiting_for_worker":
      return `waiting for a worker ${duration}`;
    case "working":
      return `working ${duration}`;
    case "waiting_for_model":
      return `waiting for the model ${duration}`;
    case "calling_tool":
      return `calling ${detail} ${duration}`;
    case "backing_off":
      return `backing off ${duration}${detail ? `: ${detail}` : ""}`;
    case "reported":
      return `waiting for the orchestrator ${duration}`;
  }
}

export const describeCallSummary = ({ call, detail }: CallSummary) => `${call} → ${detail}`;

/** In whole units, because the text is read while the time goes on. */
function formatWait(ms: number): string {
  const seconds = Math.max(Math.floor(ms / 1_000), 0);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
