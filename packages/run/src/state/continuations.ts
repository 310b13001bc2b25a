// The console bundles this file, so it imports only types.
import type { Escalation } from "@tercet/contracts";

/** Nothing has gone wrong if a plan is needed because a step with `then_plan` was accepted, or a message came. */
export const isSetback = ({ then_plan, is_message }: Escalation) => !then_plan && !is_message;

/** A plan that is needed for no setback continues the run, and is no replan. */
export function isContinuation(because: Escalation[]): boolean {
  return because.length > 0 && !because.some(isSetback);
}

/** The plan goes on from the output of a step with `then_plan`. People are not shown it as a revision. */
export const plansTheRest = (because: Escalation[]) =>
  isContinuation(because) && because.some(({ then_plan }) => then_plan);
