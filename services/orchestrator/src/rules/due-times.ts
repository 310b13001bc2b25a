import type { RunEvent } from "@tercet/contracts";
import { type OpenRequest, type Run, runDeadlineOf } from "@tercet/run";
import { resumeTask } from "./tasks-and-requests.ts";

/** The time of a decision. `tick` is set only when the input is a tick. */
export interface DecisionTime {
  now: string;
  tick?: string;
}

/**
 * Applies the deadline, or else the first expiry. A request expires only on a tick, because only the tick's handler
 * has checked that no earlier answer is still queued.
 */
export function applyDueTimes(run: Run, { now, tick }: DecisionTime): RunEvent[] {
  if (run.pending_stop || run.ending) return [];
  const deadline = runDeadlineOf(run);
  if (deadline !== undefined && deadline <= now) {
    return [{ type: "stop_called", status: "failed", reason: `The run reached its deadline, ${deadline}.` }];
  }
  const expired = tick && run.requests.find((request) => hasExpired(request, tick));
  return expired ? [{ type: "request_expired", request_id: expired.id }, afterExpiry(run, expired)] : [];
}

export function hasExpired({ expires_at }: OpenRequest, time: string): boolean {
  return expires_at !== undefined && expires_at <= time;
}

function afterExpiry(run: Run, { id, kind, message, call, task }: OpenRequest): RunEvent {
  if ((kind === "approval" || kind === "elicitation") && call && task) {
    const choice = kind === "approval" ? "deny" : "cancel";
    return resumeTask(run, { ...task, ruling: { request_id: id, call, choice, expired: true } });
  }
  const expiry = `Request ${id} (${kind}) expired: nobody answered within ${run.blueprint.limits.max_wait} (max_wait).`;
  return { type: "failure_called", reason: `${expiry}\n${message}` };
}
