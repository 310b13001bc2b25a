import { describeEvent, type RunEvent } from "@tercet/contracts";
import { badge, oneLine, type Paint } from "./style.ts";

const LABEL_WIDTH = 9;

/** An event as one line. */
export function narrate(event: RunEvent, paint: Paint): string {
  const [label, text] = describeEvent(event);
  return `${badge(label, paint, LABEL_WIDTH)} ${oneLine(text)}`;
}

interface Audience {
  /** It has a live table of the steps. */
  live: boolean;
  /** The steps that a `for_each` made, and the requests of theirs that were approved. */
  items: Set<string>;
  routine: Set<string>;
}

/** Whether someone who follows a run wants this event. Of a batch, only what went wrong is news. */
export function isNews(event: RunEvent, { live, items, routine }: Audience): boolean {
  switch (event.type) {
    case "run_started":
    case "work_inherited":
    case "plan_adopted":
    case "step_expanded":
    case "final_review_recorded":
    case "step_skipped":
    case "step_overtaken":
    case "request_withdrawn":
    case "request_expired":
      return true;
    case "verdict_recorded":
      return event.verdict.verdict !== "accept" || !items.has(event.verdict.step_id);
    case "result_recorded":
      return event.result.halt !== undefined;
    case "request_answered":
      return !routine.has(event.request_id);
    case "attempt_started":
      return !live && !items.has(event.step_id);
    case "attempt_progressed":
    case "request_raised":
      return !live;
    case "task_issued":
      return !live && event.task.step_id === undefined && event.task.resumption === 0;
    default:
      return false;
  }
}
