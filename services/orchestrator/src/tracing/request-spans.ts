import type { EventOf, Request } from "@tercet/contracts";
import type { Run } from "@tercet/run";
import { contentAttributes, type FinishedSpan } from "@tercet/runtime";
import { type Decision, spanOf } from "./decision.ts";
import { parentIdFor, spanIdOf } from "./span-ids.ts";

type Closing = EventOf<"request_answered" | "request_expired" | "request_withdrawn">;

const requestSpanIdOf = (run: Run, { id }: Request) => spanIdOf(run, `request ${id}`);

/** The moment at which each request is raised, and the wait for it once it is closed. */
export function requestSpans(decision: Decision): FinishedSpan[] {
  const { before, run, at, events } = decision;
  const raised = events.filter((event) => event.type === "request_raised").map(({ request }) => request);
  const closings = events.filter(
    (event) =>
      event.type === "request_answered" ||
      event.type === "request_expired" ||
      event.type === "request_withdrawn",
  );
  const closed = closings.flatMap((closing) => {
    const isClosed = ({ id }: Request) => id === closing.request_id;
    const earlier = before?.requests.find(isClosed);
    const request = earlier ?? raised.find(isClosed);
    return request
      ? [closedSpan({ ...request, raised_at: earlier?.raised_at ?? at }, closing, decision)]
      : [];
  });
  const asked = raised.map((request) =>
    spanOf(run, {
      name: `asked ${describeWhatIsAsked(request)}`,
      parent_span_id: requestSpanIdOf(run, request),
      started_at: at,
      attributes: attributesOf(request),
    }),
  );
  return [...asked, ...closed];
}

function describeWhatIsAsked({ kind, cause, call, step_id }: Request): string {
  switch (kind) {
    case "approval":
      return `to approve ${call?.tool ?? "the plan"}`;
    case "unknown_outcome":
      return `for the outcome of ${call?.tool}`;
    case "elicitation":
      return `for input to ${call?.tool}`;
    case "clarification":
      return "the planner's question";
    case "review":
      return `to review ${step_id ?? "the run"} (${cause})`;
  }
}

function attributesOf({ id, kind, cause, call, step_id, message }: Request) {
  return {
    "tercet.wait.kind": "person",
    "tercet.request.id": id,
    "tercet.request.kind": kind,
    "tercet.request.cause": cause,
    "tercet.request.tool": call?.tool,
    "tercet.step.id": step_id,
    ...contentAttributes(() => ({ "tercet.request.message": message })),
  };
}

function closedSpan(
  request: Request & { raised_at: string },
  closing: Closing,
  { before, run, at }: Decision,
): FinishedSpan {
  const answer = closing.type === "request_answered" ? closing : undefined;
  const outcome = closing.type.replace("request_", "");
  const ending = answer ? `${answer.choice} by ${answer.principal}` : outcome;
  return spanOf(run, {
    span_id: requestSpanIdOf(run, request),
    // A new plan may have put another step in the place of the one that the request was about.
    parent_span_id: parentIdFor(before ?? run, request.step_id),
    name: `${request.kind}: ${ending}${request.call ? `, for ${request.call.tool}` : ""}`,
    started_at: request.raised_at,
    ended_at: at,
    attributes: {
      ...attributesOf(request),
      "tercet.request.outcome": outcome,
      "tercet.request.choice": answer?.choice,
      "tercet.request.answered_by": answer?.principal,
      "tercet.request.edited": answer?.arguments && true,
      ...contentAttributes(() => ({ "tercet.request.text": answer?.text })),
    },
  });
}
