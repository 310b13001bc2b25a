import { DEFAULT_SPECIALIST, type LinkedStep, type Step } from "@tercet/contracts";
import { isWorkspaceTool } from "../blueprints/tool-access.ts";
import { isFileCriterion } from "./criteria.ts";

/** Makes every dependency explicit: a step without `depends_on` follows the step before it. */
export function linkSteps(steps: Step[]): LinkedStep[] {
  return steps.map((step, index) => {
    const previous = steps[index - 1];
    return { ...step, depends_on: step.depends_on ?? (previous ? [previous.id] : []) };
  });
}

/** Only a wait, and a `call` step with nothing but mechanical criteria, are done and judged without a model. */
export function needsModel(step: Step): boolean {
  if (step.wait) return false;
  return !step.call || step.done_when !== undefined || step.criteria.some(({ type }) => type === "custom");
}

export function specialistOf({ specialist = DEFAULT_SPECIALIST }: Step): string {
  return specialist;
}

export function needsWorkspace({ call, criteria }: Step): boolean {
  return isWorkspaceTool(call?.tool ?? "") || criteria.some(isFileCriterion);
}
