import type { EventOf, RunEvent } from "@tercet/contracts";
import type { Input } from "@tercet/orchestrator";
import type { Run } from "@tercet/run";

// The first event of each log entry records the input that the orchestrator decided on. These functions
// rebuild that input, so that a replay can give it again.

/** A replay must not depend on the clock, so the deadline is removed, and the run keeps its recorded date. */
export function startInputFrom(
  start: EventOf<"run_started">,
  { at, events }: { at: string; events: RunEvent[] },
): Input {
  const isOpening = (event: RunEvent) =>
    ["work_inherited", "failure_called", "message_received"].includes(event.type) ||
    (event.type === "replan_called" && !event.step_id);
  const rest = events.slice(1);
  const end = rest.findIndex((event) => !isOpening(event));
  const blueprint = { ...start.blueprint, limits: { ...start.blueprint.limits, deadline: undefined } };
  return {
    type: "start",
    start: { ...start, blueprint, date: start.date ?? at.slice(0, 10) },
    initialEvents: end < 0 ? rest : rest.slice(0, end),
  };
}

/**
 * Rebuilds the input that came from a person, a caller or the clock. Returns `undefined` for an event that
 * does not move a run.
 */
export function inputFrom(event: RunEvent, run: Run, at: string): Input | undefined {
  const { run_id } = run;
  switch (event.type) {
    case "request_answered": {
      const { type: _type, principal, ...answer } = event;
      return { type: "answer", principal, command: { ...answer, run_id }, sent_at: run.started_at };
    }
    case "request_expired":
    case "wait_ended":
      return { type: "tick", sent_at: at };
    case "message_received": {
      const { principal, command_id, text, sent_at } = event;
      return { type: "tell", principal, command: { run_id, command_id, text }, sent_at };
    }
    case "signal_received": {
      const { principal, command_id, name, data, sent_at } = event;
      return { type: "signal", principal, command: { run_id, command_id, name, data }, sent_at };
    }
    case "run_admitted":
    case "run_queued":
      return { type: "admit" };
    case "run_held":
      return { type: "hold", principal: event.principal, command: { run_id, command_id: event.command_id } };
    case "step_called": {
      const {
        principal,
        command_id,
        action,
        step_id,
        caller = { evidence: [], criteria: [] },
        reason = "",
      } = event;
      return { type: "step", principal, command: { run_id, command_id, action, step_id, ...caller, reason } };
    }
    // A replay does not give these commands to the rules again.
    case "cancel_called":
    case "command_refused":
    case "run_retried":
    case "run_continued":
    case "verdict_labelled":
      return undefined;
    default:
      // The event of a new command fails this check until it has a case, so that no replay leaves it out unnoticed.
      event satisfies { type: string; command_id?: never };
      return undefined;
  }
}
