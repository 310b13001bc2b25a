import type { Criterion } from "@tercet/contracts";
import { checksOf, findAttemptCoveringGoal, needsModel, type Run } from "@tercet/run";

// Decides who holds the finished work against the goal and the run's checks: the final review, the verdict on the
// plan's only step, or nobody.

/** A written plan is its author's reading of the goal, but nobody has held it against a message. */
function wantsGoalJudged({ blueprint: { final_review, judging }, plans, messages, steps }: Run): boolean {
  const hasMessageForModel = messages.length > 0 && steps.some(({ step }) => needsModel(step));
  return final_review ?? (judging === "model" && (plans.at(-1)?.source === "planner" || hasMessageForModel));
}

/** The critic sees more of a plan's only step than a final review would, so one call does for both. */
export function shouldVerdictCoverGoal(run: Run): boolean {
  const [only, second] = run.steps;
  if (!only || second || run.messages.length > 0 || only.step.then_plan || run.blueprint.judging !== "model")
    return false;
  return wantsGoalJudged(run) && needsModel(only.step);
}

const wasGoalCovered = (run: Run) => findAttemptCoveringGoal(run) !== undefined;

export const shouldFinalReviewJudgeGoal = (run: Run) => wantsGoalJudged(run) && !wasGoalCovered(run);

/** A verdict that covered the goal has also found the `custom` checks true. */
export function checksLeftForFinalReview(run: Run): Criterion[] {
  return checksOf(run).filter(({ type }) => type !== "custom" || !wasGoalCovered(run));
}

export function needsFinalReview(run: Run): boolean {
  return shouldFinalReviewJudgeGoal(run) || checksLeftForFinalReview(run).length > 0;
}

export function finalReviewNeedsModel(run: Run): boolean {
  return (
    shouldFinalReviewJudgeGoal(run) || checksLeftForFinalReview(run).some(({ type }) => type === "custom")
  );
}
