import { quote } from "@tercet/base";
import { type Blueprint, DEFAULT_SPECIALIST, type Goal, type LinkedStep, type Plan } from "@tercet/contracts";
import { mergeCriteria } from "./criteria.ts";
import { withResultCriteria } from "./result.ts";
import { linkSteps } from "./steps.ts";

// A blueprint's `last_step` sets the terms of the step that ends each plan, so that no plan can leave out a test or a
// review of the finished work.

/** A plan that looks first is followed by another, and so has no last step yet. */
export function finalStepsOf(plan: Plan): LinkedStep[] {
  const steps = linkSteps(plan.steps);
  if (steps.some(({ then_plan }) => then_plan)) return [];
  const awaited = new Set(steps.flatMap(({ depends_on }) => depends_on));
  return steps.filter(({ id }) => !awaited.has(id));
}

/** Gives the last step the criteria that the blueprint and the schemas of the result ask of it. */
export function withLastStepCriteria(plan: Plan, terms: { goal: Goal; blueprint: Blueprint }): Plan {
  const { criteria } = terms.blueprint.last_step ?? {};
  if (!criteria) return withResultCriteria(plan, terms);
  const lastId = finalStepsOf(plan).at(-1)?.id;
  const steps = plan.steps.map((step) =>
    step.id === lastId ? { ...step, criteria: mergeCriteria(step.criteria, criteria) } : step,
  );
  return withResultCriteria({ ...plan, steps }, terms);
}

export function findLastStepProblems(plan: Plan, specialist: string): string[] {
  const [last, ...others] = finalStepsOf(plan).toReversed();
  if (!last) return [];
  const rule = `steps must end with one step whose specialist is ${specialist}, and which comes after all the others`;
  if ((last.specialist ?? DEFAULT_SPECIALIST) !== specialist)
    return [`${rule}; add one after ${quote(last.id)}`];
  if (last.call || last.wait || last.for_each)
    return [`${rule}; ${quote(last.id)} cannot be that step, because it has call, wait or for_each`];
  const ids = others.map(({ id }) => quote(id)).join(", ");
  return others.length > 0 ? [`${rule}; add ${ids} to the depends_on of ${quote(last.id)}`] : [];
}
