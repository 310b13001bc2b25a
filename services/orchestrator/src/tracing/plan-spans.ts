import type { Escalation, EventOf } from "@tercet/contracts";
import { isContinuation, isInherited, plansTheRest, type Run } from "@tercet/run";
import { contentAttributes, type FinishedSpan } from "@tercet/runtime";
import { findEscalatedWrites } from "../rules/write-checks.ts";
import { type Decision, spanOf } from "./decision.ts";

/** Each call for a new plan, and each plan that is adopted. */
export function planSpans(decision: Decision): FinishedSpan[] {
  return decision.events.flatMap((event) => {
    if (event.type === "plan_adopted") return [adoptionSpan(event, decision)];
    return event.type === "replan_called" && !event.then_plan ? [replanSpan(event, decision)] : [];
  });
}

function replanSpan(escalation: Escalation, { run, at }: Decision): FinishedSpan {
  const cause = causeOf(escalation, run);
  const attributes = {
    "tercet.replan.cause": cause,
    "tercet.step.id": escalation.step_id,
    ...contentAttributes(() => ({ "tercet.replan.reason": escalation.reason })),
  };
  return spanOf(run, { name: `replan: ${cause}`, started_at: at, attributes });
}

function adoptionSpan(
  { revision, plan, source }: EventOf<"plan_adopted">,
  { before, run, at }: Decision,
): FinishedSpan {
  const because = run.plans[revision - 1]?.because ?? [];
  const isRevised = revision > 1 && because.length > 0 && !plansTheRest(because);
  // The steps and the review that called for this plan have gone from the run that has adopted it.
  const causes = [...new Set(because.map((escalation) => causeOf(escalation, before ?? run)))];
  const attributes = {
    "tercet.plan.revision": revision,
    "tercet.plan.source": source,
    "tercet.plan.steps": plan.steps.length,
    "tercet.plan.revised": isRevised,
    "tercet.plan.causes": causes.length > 0 ? causes : undefined,
  };
  const remark = isRevised ? ": revised" : isContinuation(because) ? ": continued" : "";
  return spanOf(run, { name: `plan ${revision}${remark}`, started_at: at, attributes });
}

/** An escalation's reason is content, so its cause is told by the state that it left. */
function causeOf({ step_id, by_person, after_harm, then_plan, is_message }: Escalation, run: Run): string {
  if (then_plan) return "then_plan";
  if (is_message) return "message";
  if (after_harm) return "harm";
  if (by_person) return "person";
  if (step_id === undefined) {
    if (run.final_review?.verdict === "escalate") return "final_review";
    const hasOwnWork = run.steps.some(({ revision }) => revision > 0);
    return hasOwnWork ? "output_schema" : "earlier_run";
  }

  const state = run.steps.find(({ step }) => step.id === step_id);
  const attempt = state?.attempts.at(-1);
  if (!state || !attempt) return "step_unstartable";
  if (isInherited(attempt)) return "earlier_run";
  if (findEscalatedWrites(state)) return "write_check";
  if (!attempt.verdict) return "attempt_failed";
  return attempt.verdict.verdict === "escalate" ? "step_escalated" : "attempts_used_up";
}
