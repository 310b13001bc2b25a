import type { RunEvent } from "@tercet/contracts";
import { blueprintNameOf, countReplans, finalReviewOf, type Run } from "@tercet/run";
import { contentAttributes, type FinishedSpan } from "@tercet/runtime";
import { linkToPreviousRun } from "./chain-spans.ts";
import { type Decision, ORDER_MS, spanOf } from "./decision.ts";

/** The run's start, what people told it, and its own span once it has ended. */
export function runSpans(decision: Decision): FinishedSpan[] {
  return decision.events.flatMap((event) => spanOfEvent(event, decision) ?? []);
}

function spanOfEvent(event: RunEvent, { run, at }: Decision): FinishedSpan | undefined {
  switch (event.type) {
    case "run_started": {
      // This name is the title of the trace until the run has ended, and must still be true afterwards.
      const name = "run started, outcome to follow";
      return spanOf(run, { name, started_at: at, attributes: originAttributesOf(run) }, ORDER_MS.start);
    }
    case "message_received":
    case "cancel_called": {
      const { type, principal } = event;
      const name = `${type === "cancel_called" ? "cancelled by" : "message from"} ${principal}`;
      return spanOf(run, { name, started_at: at, attributes: { "tercet.principal": principal } });
    }
    case "run_ended":
      return rootSpan(run, event, at);
    default:
      return undefined;
  }
}

function originAttributesOf({ goal, submitter, first_run_id }: Run) {
  return {
    "tercet.run.blueprint": blueprintNameOf(goal),
    "tercet.run.priority": goal.priority,
    "tercet.run.submitter": submitter,
    "tercet.run.first_id": first_run_id,
    ...contentAttributes(() => ({ "tercet.run.goal": goal.goal })),
  };
}

function rootSpan(
  run: Run,
  { status, reason }: { status: string; reason?: string },
  at: string,
): FinishedSpan {
  const { run_id, goal, trace, started_at, plans, usage } = run;
  const review = finalReviewOf(run) ?? run.latest_final_review;
  const previous = linkToPreviousRun(run);
  const attributes = {
    "gen_ai.operation.name": "invoke_workflow",
    "gen_ai.conversation.id": run_id,
    "tercet.run.status": status,
    "tercet.run.plans": plans.length,
    "tercet.run.replans": countReplans(run),
    "tercet.run.cost_usd": usage.cost_usd,
    "tercet.final_review.verdict": review?.verdict,
    "tercet.final_review.judged_by": review?.judged_by,
    ...originAttributesOf(run),
    ...previous.attributes,
    ...contentAttributes(() => ({ "tercet.run.reason": reason })),
  };
  const span = {
    span_id: trace.span_id,
    parent_span_id: trace.parent_span_id,
    name: `invoke_workflow ${blueprintNameOf(goal)}`,
    started_at,
    ended_at: at,
    attributes,
    links: previous.links,
    failure: status === "succeeded" ? undefined : status,
  };
  return spanOf(run, span, ORDER_MS.start);
}
