import { DEFAULT_SPECIALIST, type LinkedStep, MAX_ITEMS, MAX_STEPS, type Step } from "@tercet/contracts";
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

/** Waits, and the steps of a stepped run, can all be under way at once, so those cannot be worked through a few at a time. */
export function findListProblem(
  { wait }: Step,
  { length, isStepped }: { length: number; isStepped?: boolean },
): string | undefined {
  const limit = wait || isStepped ? MAX_STEPS : MAX_ITEMS;
  if (length <= limit) return undefined;
  const ofWhat = wait ? " for a wait" : isStepped ? " in a stepped run" : "";
  return `finds ${length} items, over the limit of ${limit}${ofWhat}; submit a goal for each part of the list, or make each item a group`;
}
