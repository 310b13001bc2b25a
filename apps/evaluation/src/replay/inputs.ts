import type { EventOf, Run, RunEvent } from "@tercet/contracts";
import type { Input } from "@tercet/orchestrator";

/** A decision's first event records the input that it was made on, so the input can be given again. */

/** The clock is no part of a replay, so the deadline goes, and the date stays as it was. */
export function startInputFrom(
  start: EventOf<"run_started">,
  { at, events }: { at: string; events: RunEvent[] },
): Input {
  const isOpening = (event: RunEvent) =>
    ["work_inherited", "failure_called"].includes(event.type) ||
    (event.type === "replan_called" && !event.step_id);
  const rest = events.slice(1);
  const end = rest.findIndex((event) => !isOpening(event));
  const blueprint = { ...start.blueprint, limits: { ...start.blueprint.limits, deadline: undefined } };
  return {
    type: "start",
    start: { ...start, blueprint, date: start.date ?? at.slice(0, 10) },
    opening: end < 0 ? rest : rest.slice(0, end),
  };
}

/** What a person, a caller or the clock did. `undefined` for what moves no run. */
export function inputFrom(event: RunEvent, run: Run): Input | undefined {
  const { run_id } = run;
  switch (event.type) {
    case "request_answered": {
      const { type: _type, principal, ...answer } = event;
      return { type: "answer", principal, command: { ...answer, run_id }, sent_at: run.started_at };
    }
    case "request_expired": {
      const { expires_at = run.started_at } = run.requests.find(({ id }) => id === event.request_id) ?? {};
      return { type: "tick", sent_at: expires_at };
    }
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
    default:
      return undefined;
  }
}
