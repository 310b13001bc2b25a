import type { Cancel, EventOf, RunEvent, TaskRef } from "@tercet/contracts";
import { previewEvents, type Run } from "@tercet/run";
import { endRun } from "../endings.ts";

// A run is stopped in two decisions. Between them the shell publishes the stop, and then reads the journals.

export type StoppedTask = Omit<EventOf<"task_stopped">, "type">;

interface Cancellation {
  principal: string;
  command: Cancel;
}

export function onCancel(run: Run, cancellation: Cancellation): RunEvent[] {
  const { principal, command } = cancellation;
  const ending = run.ending ?? run.pending_stop;
  if (!ending) return cancelEvents(cancellation);
  const reason = `Run ${run.run_id} has already ended: its status is ${ending.status}.`;
  return [{ type: "command_refused", command_id: command.command_id, principal, reason }];
}

export function cancelEvents({ principal, command }: Cancellation): RunEvent[] {
  const text = command.text?.trim() || undefined;
  return [
    { type: "cancel_called", command_id: command.command_id, principal, text },
    {
      type: "stop_called",
      status: "cancelled",
      reason: `Cancelled by ${principal}${text ? `: ${text}` : "."}`,
    },
  ];
}

/** The tasks whose journals may hold what the log does not. */
export function tasksWithUnreadJournals(run: Run): TaskRef[] {
  const inDoubt = run.steps.flatMap(({ progress }) =>
    progress.status === "task_faulted" && progress.writes_in_doubt ? [progress.task] : [],
  );
  return [...run.awaited_tasks, ...inDoubt];
}

export function onStopped(run: Run, tasks: StoppedTask[]): RunEvent[] {
  if (!run.pending_stop || run.ending) return [];
  const events = tasks.map((task): RunEvent => ({ type: "task_stopped", ...task }));
  const unread = tasks
    .filter(({ writes }) => !writes)
    .map(({ task }) => `The journal of ${task.attempt_id} could not be read, so its writes are not known.`);
  const { status, reason } = run.pending_stop;
  const earlier =
    run.pending_failure === undefined || run.pending_failure === reason
      ? []
      : [`It was already failing: ${run.pending_failure}`];
  return [...events, endRun(previewEvents(run, events), status, [reason, ...earlier, ...unread].join("\n"))];
}
