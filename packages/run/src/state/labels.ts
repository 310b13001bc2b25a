import { type Attempt, FINAL_REVIEW_ID, type LabelCommand, type Verdict } from "@tercet/contracts";
import { isInherited } from "./queries.ts";
import type { Run, StepState } from "./run.ts";

export function labelOn(
  { labels }: Pick<Run, "labels">,
  attemptId: string,
): LabelCommand["label"] | undefined {
  return labels.find(({ attempt_id }) => attempt_id === attemptId)?.label;
}

/** The attempts that this run made, without those that it inherited from a run that it retries. */
export function ownAttempts(run: Run): { state: StepState; attempt: Attempt }[] {
  return [...run.replaced_steps, ...run.steps]
    .flatMap((state) => state.attempts.map((attempt) => ({ state, attempt })))
    .filter(({ attempt }) => !isInherited(attempt));
}

export function failedMechanicalCheck({ criteria_results }: Verdict): boolean {
  return criteria_results.some(({ passed, by_model }) => !passed && !by_model);
}

export function hasWrongAcceptance(run: Run): boolean {
  return ownAttempts(run).some(
    ({ attempt }) => attempt.verdict?.verdict === "accept" && labelOn(run, attempt.id) === "wrong",
  );
}

/**
 * The run succeeded, the critic accepted every part of it without a person overriding, and nobody has since labelled
 * an acceptance wrong.
 */
export function isVerifiedSuccess(run: Run): boolean {
  return (
    run.ending?.status === "succeeded" &&
    run.steps.every(({ progress }) => progress.status === "accepted" && progress.accepted_by !== "person") &&
    run.final_review?.judged_by !== "person" &&
    labelOn(run, FINAL_REVIEW_ID) !== "wrong" &&
    !hasWrongAcceptance(run)
  );
}
