import type { StepPolicy } from "@tercet/contracts";
import { stepPolicyOf } from "../blueprints/given-plan.ts";
import { isContinuation, plansTheRest } from "./continuations.ts";
import { needsPlan } from "./queries.ts";
import type { Run } from "./run.ts";

/** A run may plan this many times from a step with `then_plan`. That uses no replan, so it needs a limit of its own. */
const MAX_CONTINUATIONS = 20;

/** Something has gone wrong, so the unfinished steps are not worth a person's attention. */
export const isReplanDue = (run: Run) => needsPlan(run) && !isContinuation(run.escalations);

/** The run has a plan, and nothing but messages calls for another. */
export const mayCarryOn = ({ plans, escalations }: Run) =>
  plans.length > 0 && escalations.length > 0 && escalations.every(({ is_message }) => is_message);

export function countReplans({ plans }: Run): number {
  return plans.slice(1).filter(({ because }) => !isContinuation(because)).length;
}

/** Whether a later plan has been made from this step's output. */
export function wasPlannedFrom({ plans }: Run, stepId: string): boolean {
  return plans.some(({ because }) =>
    because.some(({ step_id, then_plan }) => then_plan && step_id === stepId),
  );
}

/** What the run's next plan may ask of its steps. */
export function policyForNextPlan(run: Run): StepPolicy {
  const continuations = [...run.plans.map(({ because }) => because), run.escalations].filter(plansTheRest);
  const policy = stepPolicyOf(run.blueprint);
  return continuations.length < MAX_CONTINUATIONS
    ? policy
    : {
        ...policy,
        then_plan_obstacle: `the run has reached its limit of ${MAX_CONTINUATIONS} such plans; plan all that is left`,
      };
}
