import { countWithNoun } from "@tercet/base";
import type { FinalReview, GivenAnswer, RunEvent, Verdict } from "@tercet/contracts";
import { ROLE_OF_TASK } from "../tasks/task-ids.ts";
import { describeCall, describeStoppedWrites } from "./describe.ts";
import { describeElicitation } from "./describe-elicitation.ts";
import { describeOpenWait, describeSetupCommand, describeWhatForcedVerdict } from "./wording.ts";

/** An event in words, which the terminal and the console share. The text is not yet safe for either. */
export function describeEvent(event: RunEvent): [label: string, text: string] {
  switch (event.type) {
    case "run_started":
      return ["run", `${event.run_id}: ${event.goal.goal}`];
    case "work_inherited": {
      const kept = event.steps.filter(({ progress }) => progress.status === "accepted");
      return ["keep", `${countWithNoun(kept.length, "accepted step")} of ${event.retry_of}`];
    }
    case "run_queued":
      return ["queued", event.reason];
    case "run_admitted":
      return ["turn", "The run's turn has come."];
    case "task_deferred":
      return ["deferred", event.task.task_id];
    case "task_dropped":
      return ["dropped", event.task.task_id];
    case "task_stopped":
      return ["stopped", event.task.task_id];
    case "step_expanded":
      return ["batch", `${event.step_id}: ${countWithNoun(event.items.length, "item")}`];
    case "task_issued": {
      const { kind, attempt_id } = event.task;
      const names: Partial<Record<typeof kind, string>> = {
        setup: "setting up the workspace",
        merge_check: `the merge check ${attempt_id}`,
        plan: "a plan",
        review: "the final review",
        write_check: `the write check ${attempt_id}`,
      };
      const work = names[kind] ?? attempt_id;
      return ["task", `${work}, for the ${ROLE_OF_TASK[kind]}`];
    }
    case "task_reported":
      return ["report", `${event.task_id}, after ${countWithNoun(event.usage.model_calls, "model call")}`];
    case "workspace_prepared": {
      const { setup } = event.project;
      return ["setup", setup ? `${describeSetupCommand(setup)}: it ${setup.ending}.` : "No command was run."];
    }
    case "merge_check_recorded": {
      const outcomes = event.results.map(
        ({ name, passed, is_obsolete }) =>
          `${name} ${passed ? "passed" : is_obsolete ? "fails without this step too" : "failed"}`,
      );
      return ["merged", `${event.step_id}, with the work that landed meanwhile: ${outcomes.join(", ")}`];
    }
    case "plan_adopted": {
      const ids = event.plan.steps.map(({ id }) => id);
      return [
        event.revision === 1 || event.is_continuation ? "plan" : "replan",
        `${countWithNoun(ids.length, "step")}: ${ids.join(", ")}`,
      ];
    }
    case "replan_called":
      return [event.then_plan ? "continue" : "revise", event.reason];
    case "replan_dropped":
      return ["keep", "The plan stays as it is."];
    case "message_received":
      return ["message", `from ${event.principal}: ${event.text}`];
    case "messages_read":
      return ["carry on", event.reason];
    case "signal_received":
      return ["signal", `${event.name}, from ${event.principal}: ${JSON.stringify(event.data)}`];
    case "wait_started":
      return ["sleeping", `${event.step_id} waits ${describeOpenWait(event)}.`];
    case "wait_ended":
      return ["woken", `${event.step_id}: ${event.signal_id ? "its signal came" : "the time ran out"}.`];
    case "step_interrupted":
      return ["held", `${event.step_id}: it goes no further until the message has been read.`];
    case "attempt_started":
      return ["start", event.number === 1 ? event.step_id : `${event.step_id}, attempt ${event.number}`];
    case "attempt_progressed":
      return ["doing", `${event.step_id}: ${event.active_task}`];
    case "writes_proposed":
      return ["proposed", `${event.step_id}: ${event.calls.map(describeCall).join(" and ")}`];
    case "write_check_recorded":
      return event.check.verdict === "accept"
        ? ["checked", `${event.step_id}: ${event.check.summaries.join(" ")}`]
        : ["stopped", `${event.step_id}: ${describeStoppedWrites(event.check)}`];
    case "person_called":
      return [
        event.cause === "harm" ? "harm" : "unread",
        `${event.step_id ?? "final review"}: ${event.reason}`,
      ];
    case "result_recorded":
      if (event.result.halt) return ["halted", `${event.result.step_id}: ${event.result.halt.reason}`];
      return ["result", `${event.result.step_id}: ${event.result.status}. ${event.result.error ?? ""}`];
    case "verdict_recorded":
      return [event.verdict.verdict, describeVerdict(event.verdict.step_id, event.verdict)];
    case "step_accepted":
      return ["accepted", `${event.step_id}, by ${event.accepted_by}`];
    case "step_overtaken":
    case "step_escalated":
    case "step_exhausted":
    case "step_stalled":
    case "step_parked":
    case "step_referred":
    case "step_skipped":
      return [event.type.replace("step_", ""), `${event.step_id}: ${event.reason}`];
    case "step_held":
      return ["held", `${event.step_id}: its result waits for the caller to ask for a verdict.`];
    case "step_called":
      return ["called", `${event.step_id}: ${event.action}, by ${event.principal}`];
    case "step_reopened":
      return ["reopened", `${event.step_id}, up to attempt ${event.attempt_limit}`];
    case "final_review_recorded":
      return [event.review.verdict, describeVerdict("final review", event.review)];
    case "request_raised": {
      const { id, kind, cause, call, message, elicitation } = event.request;
      if (call && elicitation)
        return [
          "request",
          `${id}, ${kind}: during ${describeCall(call)}, its server asks ${describeElicitation(elicitation)}`,
        ];
      const gated = kind === "approval" && cause === "call";
      return ["request", `${id}, ${kind}: ${gated ? "" : message} ${call ? describeCall(call) : ""}`];
    }
    case "request_expired":
      return ["expired", `${event.request_id}: nobody answered in time.`];
    case "request_withdrawn":
      return ["withdrawn", `${event.request_id}: ${event.reason}`];
    case "request_answered":
      return ["answer", `${event.request_id}: ${describeChoice(event)}`];
    case "verdict_labelled":
      return [
        "label",
        `${event.principal} found the verdict on ${event.attempt_id} ${event.label}. ${event.text ?? ""}`,
      ];
    case "run_held":
      return ["held", `by ${event.principal}, after a backup was restored.`];
    case "run_released":
      return [
        "released",
        event.may_have_lost_writes ? "Each write is checked before it is made." : "It goes on as usual.",
      ];
    case "cancel_called":
      return ["cancel", `by ${event.principal}. ${event.text ?? ""}`];
    case "stop_called":
      return ["stopping", event.reason];
    case "run_retried":
      return ["retried", `by ${event.principal}, as ${event.run_id}${event.text ? `: ${event.text}` : ""}`];
    case "run_continued":
      return ["continued", `by ${event.principal}, as ${event.run_id}: ${event.text}`];
    case "command_refused":
      return ["refused", `a command from ${event.principal}: ${event.reason}`];
    case "failure_called":
      return ["failing", event.reason];
    case "run_ended":
      return [event.status, event.reason ?? ""];
  }
}

function describeVerdict(subject: string, verdict: Verdict | FinalReview): string {
  const note =
    describeWhatForcedVerdict(verdict) ??
    (verdict.judged_by === "checks" && verdict.verdict !== "accept" ? "by checks" : "");
  return `${subject}${note ? ` (${note})` : ""}: ${verdict.reason}`;
}

export function describeChoice({
  principal,
  choice,
  text = "",
  arguments: args,
  values,
}: Omit<GivenAnswer, "kind" | "at">): string {
  if (choice === "expired") return "nobody answered in time.";
  if (values) return `${principal} filled in ${JSON.stringify(values)}. ${text}`;
  return `${principal} chose ${choice}${args ? `, with the arguments ${JSON.stringify(args)}` : ""}. ${text}`;
}
