import { timeAfter } from "@tercet/base";
import type { EventOf, GivenAnswer, Request } from "@tercet/contracts";
import { stepsThatRequestIsAbout } from "../state/queries.ts";
import type { Run } from "../state/run.ts";
import { describeCall } from "../views/describe.ts";
import { withSharedShape } from "./shared-shape.ts";

export function withOpenRequest(run: Run, request: Request, at: string): Run {
  const { max_wait } = run.blueprint.limits;
  const opened = withSharedShape({
    ...request,
    raised_at: at,
    expires_at: max_wait && timeAfter(at, max_wait),
  });
  return { ...run, requests: [...run.requests, opened], requests_raised: run.requests_raised + 1 };
}

export function withWithdrawnRequest(
  run: Run,
  { request_id, reason }: EventOf<"request_withdrawn">,
  at: string,
): Run {
  return {
    ...withoutRequest(run, request_id),
    withdrawals: [...run.withdrawals, { request_id, reason, at }],
  };
}

function withoutRequest(run: Run, requestId: string): Run {
  return { ...run, requests: run.requests.filter(({ id }) => id !== requestId) };
}

export function withAnsweredRequest(run: Run, answer: Omit<GivenAnswer, "kind">): Run {
  const request = run.requests.find(({ id }) => id === answer.request_id);
  if (!request) return run;
  const given = {
    ...answer,
    kind: request.kind,
    step_id: request.step_id,
    attempt_id: request.task?.attempt_id,
    call: request.call,
    ...(request.elicitation && { elicitation: request.elicitation }),
  };
  return withoutRequest(
    {
      ...withTextOfAnswer(run, request, given),
      answers: [...run.answers, given],
      is_planner_out_of_date: true,
    },
    request.id,
  );
}

/** Keeps what a person said for whichever role does the work again. */
function withTextOfAnswer(run: Run, request: Request, { choice, text }: GivenAnswer): Run {
  const { step_id, message, call, plan } = request;
  const guide = (advice: string) => {
    const concerned = stepsThatRequestIsAbout(run, request);
    return {
      ...run,
      steps: run.steps.map((state) =>
        concerned.includes(state) ? { ...state, guidance: [...state.guidance, advice] } : state,
      ),
    };
  };
  if (call && request.elicitation && (choice === "decline" || choice === "cancel"))
    return guide(
      `I declined to answer what the server asked during ${describeCall(call)}. ${text ?? ""}`.trim(),
    );
  if (call && choice === "deny") {
    return {
      ...guide(`I denied ${describeCall(call)}. ${text ?? ""}`.trim()),
      denials: [...run.denials, { step_id, call, text }],
    };
  }
  if (!text || !["reply", "retry", "deny"].includes(choice)) return run;
  if (step_id !== undefined) return guide(text);
  const clarification = { question: message, reply: plan ? `No. ${text}` : text };
  return {
    ...run,
    clarifications: [...run.clarifications, clarification],
    denied_plan: plan ?? run.denied_plan,
  };
}

/**
 * Adds a caller's remark to the step's open request. The request's cause changes too, so that the call is left out of
 * a bulk approval.
 */
export function withRemark(run: Run, stepId: string, remark: string): Run {
  const requests = run.requests.map((request) => {
    if (request.step_id !== stepId || request.message.includes(remark)) return request;
    const cause = request.cause === "call" ? "caller" : request.cause;
    return { ...request, cause, message: `${request.message}\n${remark}` };
  });
  return { ...run, requests };
}
