import type { Report } from "@tercet/contracts";
import { NO_USAGE } from "../budget/usage.ts";
import { parseTaskId } from "./task-ids.ts";

/**
 * The report to send for a task whose message, or whose report, has become a dead letter. Without it the run would
 * wait for ever.
 */
export function faultReportForDeadLetter(taskId: string | undefined, reason: string) {
  const address = parseTaskId(taskId);
  if (!taskId || !address) return undefined;
  const report: Report = {
    task_id: taskId,
    run_id: address.run_id,
    outcome: { type: "fault", reason },
    usage: NO_USAGE,
  };
  return { role: address.role, report };
}
