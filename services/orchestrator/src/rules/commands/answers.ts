import { canonicalJson, type JsonObject, quote } from "@tercet/base";
import { type Answer, CallRuling, type Choice, type Request, type RunEvent } from "@tercet/contracts";
import {
  describeClosedRequest,
  previewEvents,
  type Run,
  requestViewOf,
  type StepState,
  stepOf,
} from "@tercet/run";
import { hasExpired } from "../due-times.ts";
import { acceptStep } from "../landing.ts";
import { adoptPlan, escalatedSteps, onPlanDenied, replanEvent } from "../plans.ts";
import { reopenStep } from "../steps.ts";
import { resumeTask } from "../tasks-and-requests.ts";
import { findEditProblem } from "./edited-arguments.ts";
import { checkFormValues } from "./form-values.ts";
import { releaseRun } from "./restored-runs.ts";

interface AnswerInput {
  principal: string;
  command: Answer;
  /** When the bus stored it. An answer that was in time stays so while it is queued. */
  sent_at: string;
}

/** The first answer closes a request, so if several arrive at once, exactly one is applied. */
export function onAnswer(run: Run, { principal, command, sent_at }: AnswerInput): RunEvent[] {
  const { command_id, request_id, arguments: edited } = command;
  const refuse = (reason: string): RunEvent[] => [{ type: "command_refused", command_id, principal, reason }];

  const request = run.requests.find(({ id }) => id === request_id);
  if (!request) return refuse(whyNotOpen(run, request_id));
  if (hasExpired(request, sent_at)) return refuse(`Request ${request.id} expired at ${request.expires_at}.`);
  const choice = request.choices.find((offered) => offered === command.choice);
  if (!choice) return refuse(`Request ${request.id} takes one of: ${request.choices.join(", ")}.`);
  const text = command.text?.trim() || undefined;
  if (choice === "reply" && !text) return refuse("A reply needs text.");
  const problem = edited && findEditProblem(requestViewOf(run, request), choice, edited);
  if (problem) return refuse(problem);
  const form = checkFormValues(request, choice, command.values);
  if (!form.ok) return refuse(`The answer does not fit request ${request.id}: ${form.problems.join("; ")}.`);
  const values = form.value && { values: form.value };

  const args = canonicalJson(edited) === canonicalJson(request.call?.arguments) ? undefined : edited;
  const answerSummary = `${principal} chose ${choice}${text ? `: ${text}` : "."}`;
  return [
    { type: "request_answered", request_id, command_id, choice, text, arguments: args, ...values, principal },
    ...consequences(run, request, { choice, text, arguments: args, ...values, answerSummary }),
  ];
}

function whyNotOpen(run: Run, requestId: string): string {
  const earlier = run.answers.find(({ request_id }) => request_id === requestId);
  if (earlier) return describeClosedRequest(earlier);
  const ending = run.ending ?? run.pending_stop;
  const withdrawal = run.withdrawals.find(({ request_id }) => request_id === requestId);
  const fate = withdrawal ? `it was withdrawn. ${withdrawal.reason}` : "it was never raised.";
  return `Request ${quote(requestId)} is not open: ${ending ? `the run's status is ${ending.status}.` : fate}`;
}

interface PersonsChoice {
  choice: Choice;
  text?: string;
  arguments?: JsonObject;
  values?: JsonObject;
  answerSummary: string;
}

function consequences(run: Run, request: Request, decision: PersonsChoice): RunEvent[] {
  const { choice, answerSummary } = decision;
  const question = request.cause === "restored" ? "It was restored from a backup." : request.message;
  if (choice === "fail") return [{ type: "failure_called", reason: `${question}\n${answerSummary}` }];
  if (request.cause === "restored") return [releaseRun(choice)];
  if (request.cause === "message") return [{ type: "messages_read", reason: answerSummary }];

  const { id: request_id, call, task, plan } = request;
  if (call && task) {
    const { progress } = stepOf(run, task.step_id);
    const covers = progress.status === "awaiting_call_ruling" ? progress.covers : undefined;
    return [
      resumeTask(run, { ...task, ruling: CallRuling.parse({ request_id, call, covers, ...decision }) }),
    ];
  }
  if (plan) return choice === "approve" ? adoptPlan(run, plan) : onPlanDenied(run, decision);
  if (request.cause === "replans") {
    if (choice === "replan") return [replanEvent(undefined, answerSummary, { by_person: true })];
    const steps = escalatedSteps(run);
    const events = steps.length > 0 ? [] : [acceptRun(run, answerSummary)];
    // One after another, since what the first lands may clash with the next.
    for (const state of steps)
      events.push(...consequencesForStep(previewEvents(run, events), state, decision));
    return [{ type: "replan_dropped" }, ...events];
  }
  if (request.step_id !== undefined) return consequencesForStep(run, stepOf(run, request.step_id), decision);
  if (choice === "replan")
    return [replanEvent(undefined, `${request.message}\n${answerSummary}`, { by_person: true })];
  // After a reply or a retry, the run finds by itself that it still lacks its setup, a plan or a final review.
  return choice === "accept" ? [acceptRun(run, answerSummary)] : [];
}

function consequencesForStep(
  run: Run,
  state: StepState,
  { choice, answerSummary }: PersonsChoice,
): RunEvent[] {
  const { step, progress, proposal } = state;
  const step_id = step.id;
  // An attempt that waits at a write check has yet to report its file changes, which the next attempt or plan may keep.
  const endAttempt = proposal && resumeTask(run, { ...proposal.task, must_end: true });
  const reason = `${"reason" in progress ? progress.reason : ""}\n${answerSummary}`;
  switch (choice) {
    case "accept":
      return [acceptStep(run, state, "person")];
    case "skip":
      return [{ type: "step_skipped", step_id, reason }];
    case "replan": {
      const after_harm =
        (progress.status === "sent_to_person_by_critic" && progress.cause === "harm") || undefined;
      return [
        endAttempt ?? { type: "step_escalated", step_id, reason },
        replanEvent(step_id, reason, { by_person: true, after_harm }),
      ];
    }
    default:
      if (progress.status === "task_faulted") return [resumeTask(run, progress.task)];
      return [endAttempt ?? reopenStep(run, state)];
  }
}

/** The results of the last review are kept, so that the run still shows which checks the person let fail. */
function acceptRun(run: Run, reason: string): RunEvent {
  const { criteria_results = [] } = run.final_review ?? {};
  return {
    type: "final_review_recorded",
    review: { verdict: "accept", reason, criteria_results, judged_by: "person" },
  };
}
