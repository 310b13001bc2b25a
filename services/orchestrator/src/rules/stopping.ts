import {
  type Cancel,
  type EventOf,
  foldEvents,
  type Run,
  type RunEvent,
  type TaskRef,
} from "@tercet/contracts";
import { end } from "./endings.ts";

/** A run is stopped in two decisions. Between them the shell publishes the stop, and then reads the journals. */

export type StoppedTask = Omit<EventOf<"task_stopped">, "type">;

interface Cancellation {
  principal: string;
  command: Cancel;
}

export function onCancel(run: Run, cancellation: Cancellation): RunEvent[] {
  const { principal, command } = cancellation;
  const ending = run.ending ?? run.stop;
  if (!ending) return cancel(cancellation);
  const reason = `Run ${run.run_id} has already ended: its status is ${ending.status}.`;
  return [{ type: "command_refused", command_id: command.command_id, principal, reason }];
}

export function cancel({ principal, command }: Cancellation): RunEvent[] {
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
export function openTasks(run: Run): TaskRef[] {
  const inDoubt = run.steps.flatMap(({ progress }) =>
    progress.status === "stalled" && progress.writes_in_doubt ? [progress.task] : [],
  );
  return [...run.awaited, ...inDoubt];
}

export function onStopped(run: Run, tasks: StoppedTask[]): RunEvent[] {
  if (!run.stop || run.ending) return [];
  const events = tasks.map((task): RunEvent => ({ type: "task_stopped", ...task }));
  const unread = tasks
    .filter(({ writes }) => !writes)
    .map(({ task }) => `The journal of ${task.attempt_id} could not be read, so its writes are not known.`);
  const { status, reason } = run.stop;
  const earlier =
    run.failure === undefined || run.failure === reason ? [] : [`It was already failing: ${run.failure}`];
  return [...events, end(foldEvents(run, events), status, [reason, ...earlier, ...unread].join("\n"))];
}
