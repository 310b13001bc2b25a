import { counted, ROLE_OF, type RunEvent } from "@tercet/contracts";
import { badge, oneLine, type Paint } from "./style.ts";

const LABEL_WIDTH = 9;

/** An event as one line. */
export function narrate(event: RunEvent, paint: Paint): string {
  const [label, text] = describe(event);
  return `${badge(label, paint, LABEL_WIDTH)} ${oneLine(text)}`;
}

/** Whether someone who follows a run wants this event, given a live table of its steps or not. */
export function isNews(event: RunEvent, { live }: { live: boolean }): boolean {
  switch (event.type) {
    case "run_started":
    case "plan_adopted":
    case "verdict_recorded":
    case "final_review_recorded":
    case "step_skipped":
    case "request_answered":
    case "request_withdrawn":
      return true;
    case "attempt_started":
    case "request_raised":
      return !live;
    case "task_issued":
      return !live && event.task.step_id === undefined;
    default:
      return false;
  }
}

function describe(event: RunEvent): [label: string, text: string] {
  switch (event.type) {
    case "run_started":
      return ["run", `${event.run_id}: ${event.goal.goal}`];
    case "task_issued": {
      const { kind, attempt_id } = event.task;
      const work = { plan: "a plan", review: "the final review", execute: attempt_id, critique: attempt_id }[
        kind
      ];
      return ["task", `${work}, for the ${ROLE_OF[kind]}`];
    }
    case "task_reported":
      return ["report", `${event.task_id}, after ${counted(event.usage.model_calls, "model call")}`];
    case "plan_adopted": {
      const ids = event.plan.steps.map(({ id }) => id);
      return [event.revision === 1 ? "plan" : "replan", `${counted(ids.length, "step")}: ${ids.join(", ")}`];
    }
    case "replan_called":
      return ["revise", event.reason];
    case "replan_dropped":
      return ["keep", "The plan stays as it is."];
    case "attempt_started":
      return ["start", event.number === 1 ? event.step_id : `${event.step_id}, attempt ${event.number}`];
    case "result_recorded":
      return ["result", `${event.result.step_id}: ${event.result.status}. ${event.result.error ?? ""}`];
    case "verdict_recorded":
      return [event.verdict.verdict, `${event.verdict.step_id}: ${event.verdict.reason}`];
    case "step_accepted":
      return ["accepted", `${event.step_id}, by ${event.accepted_by}`];
    case "step_escalated":
    case "step_exhausted":
    case "step_stalled":
    case "step_parked":
    case "step_skipped":
      return [event.type.replace("step_", ""), `${event.step_id}: ${event.reason}`];
    case "step_reopened":
      return ["reopened", `${event.step_id}, up to attempt ${event.attempt_limit}`];
    case "final_review_recorded":
      return [event.review.verdict, `final review: ${event.review.reason}`];
    case "request_raised":
      return ["request", `${event.request.id}, ${event.request.kind}: ${event.request.message}`];
    case "request_withdrawn":
      return ["withdrawn", `${event.request_id}: ${event.reason}`];
    case "request_answered":
      return ["answer", `${event.request_id}: ${event.principal} chose ${event.choice}. ${event.text ?? ""}`];
    case "command_refused":
      return ["refused", `a command from ${event.principal}: ${event.reason}`];
    case "failure_called":
      return ["failing", event.reason];
    case "run_ended":
      return [event.status, event.reason ?? ""];
  }
}
