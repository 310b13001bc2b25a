import type { RunEvent } from "@tercet/contracts";
import { describeEvent } from "@tercet/run";
import { formatStatus, type Paint, safeLine } from "./style.ts";

const LABEL_WIDTH = 9;

export function formatLine(label: string, text: string, paint: Paint): string {
  return `${formatStatus(label, paint, LABEL_WIDTH)} ${safeLine(text)}`;
}

/** Formats an event as one line. */
export function formatEvent(event: RunEvent, paint: Paint): string {
  return formatLine(...describeEvent(event), paint);
}

interface EventFilter {
  /** Whether the reader also sees a table of the steps that is redrawn in place. */
  hasLiveTable: boolean;
  /** Whether the event is about a step that a `for_each` made. */
  isAboutItem: boolean;
}

/**
 * Whether the event is printed for someone who follows the run. For the items of a batch, only what went
 * wrong is printed.
 */
export function isShownWhileFollowing(event: RunEvent, { hasLiveTable, isAboutItem }: EventFilter): boolean {
  switch (event.type) {
    case "run_started":
    case "work_inherited":
    case "plan_adopted":
    case "step_expanded":
    case "final_review_recorded":
    case "person_called":
    case "step_skipped":
    case "step_overtaken":
    case "request_withdrawn":
    case "request_expired":
    case "message_received":
    case "messages_read":
    case "signal_received":
    case "wait_started":
    case "wait_ended":
      return true;
    case "workspace_prepared":
      return event.project.setup !== undefined;
    case "merge_check_recorded":
      return !isAboutItem;
    case "verdict_recorded":
      return event.verdict.verdict !== "accept" || !isAboutItem;
    case "write_check_recorded":
      return event.check.verdict !== "accept" || !isAboutItem;
    case "result_recorded":
      return event.result.halt !== undefined;
    case "request_answered":
      return event.choice !== "approve" || !isAboutItem;
    case "attempt_started":
      return !hasLiveTable && !isAboutItem;
    case "attempt_progressed":
    case "request_raised":
      return !hasLiveTable;
    case "task_issued":
      return !hasLiveTable && event.task.step_id === undefined && event.task.resumption === 0;
    default:
      return false;
  }
}
