import {
  type Answer,
  type Choice,
  quote,
  type Request,
  Ruling,
  type Run,
  type RunEvent,
  type StepState,
  stepOf,
} from "@tercet/contracts";
import { issueTask } from "./issue.ts";
import { escalate, escalatedSteps } from "./plans.ts";

/** Every answer is logged once, as applied or refused. That is how its sender learns the outcome. */
export function onAnswer(run: Run, principal: string, answer: Answer): RunEvent[] {
  const { command_id, request_id } = answer;
  if (run.command_ids.includes(command_id)) return [];
  const refuse = (reason: string): RunEvent[] => [{ type: "command_refused", command_id, principal, reason }];

  const request = run.requests.find(({ id }) => id === request_id);
  if (!request)
    return refuse(`Request ${quote(request_id)} is not open: it was answered, withdrawn or never raised.`);
  const choice = request.choices.find((offered) => offered === answer.choice);
  if (!choice) return refuse(`Request ${request.id} takes one of: ${request.choices.join(", ")}.`);
  const text = answer.text?.trim() || undefined;
  if (choice === "reply" && !text) return refuse("A reply needs text.");

  const said = `${principal} chose ${choice}${text ? `: ${text}` : "."}`;
  return [
    { type: "request_answered", request_id, command_id, choice, text, principal },
    ...consequences(run, request, { choice, text, said }),
  ];
}

interface Decision {
  choice: Choice;
  text?: string;
  said: string;
}

function consequences(run: Run, request: Request, decision: Decision): RunEvent[] {
  const { choice, said } = decision;
  if (choice === "fail") return [{ type: "failure_called", reason: `${request.message}\n${said}` }];

  const { id: request_id, call, task } = request;
  if (call && task) {
    const ruling = Ruling.parse({ request_id, call_id: call.call_id, choice, text: decision.text });
    return [issueTask(run, { ...task, resumption: task.resumption + 1, ruling })];
  }
  if (request.cause === "replans") {
    if (choice === "replan") return [{ type: "replan_called", reason: said, by_person: true }];
    const steps = escalatedSteps(run);
    const settled =
      steps.length > 0 ? steps.flatMap((state) => forStep(run, state, decision)) : [acceptRun(said)];
    return [{ type: "replan_dropped" }, ...settled];
  }
  if (request.step_id !== undefined) return forStep(run, stepOf(run, request.step_id), decision);
  // After a reply or a retry, the run finds by itself that it still lacks a plan or a final review.
  return choice === "accept" ? [acceptRun(said)] : [];
}

function forStep(run: Run, { step, progress, attempts }: StepState, { choice, said }: Decision): RunEvent[] {
  const step_id = step.id;
  const reason = `${"reason" in progress ? progress.reason : ""}\n${said}`;
  switch (choice) {
    case "accept":
      return [
        {
          type: "step_accepted",
          step_id,
          output: attempts.at(-1)?.result?.output ?? null,
          accepted_by: "person",
        },
      ];
    case "skip":
      return [{ type: "step_skipped", step_id, reason }];
    case "replan":
      return escalate(step_id, reason, { by_person: true });
    default:
      if (progress.status === "stalled") {
        return [issueTask(run, { ...progress.task, resumption: progress.task.resumption + 1 })];
      }
      return [
        {
          type: "step_reopened",
          step_id,
          attempt_limit: attempts.length + run.blueprint.limits.max_attempts,
        },
      ];
  }
}

function acceptRun(reason: string): RunEvent {
  return {
    type: "final_review_recorded",
    review: { verdict: "accept", reason, criteria_results: [], judged_by: "person" },
  };
}
