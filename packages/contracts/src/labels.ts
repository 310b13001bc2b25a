import * as z from "zod";
import { type Attempt, isInherited } from "./attempt.ts";
import { Label } from "./commands.ts";
import type { Verdict } from "./judgement.ts";
import { Timestamp } from "./names.ts";
import type { Run, StepState } from "./run.ts";

/** What a run's record says of the quality of its own work. */

export const FINAL_REVIEW = "@final";

export const GivenLabel = Label.pick({ attempt_id: true, label: true, text: true }).extend({
  principal: z.string(),
  at: Timestamp,
});
export type GivenLabel = z.infer<typeof GivenLabel>;

export function labelOn({ labels }: Pick<Run, "labels">, attemptId: string): Label["label"] | undefined {
  return labels.find(({ attempt_id }) => attempt_id === attemptId)?.label;
}

/** Those that a retry inherited belong to the run before it. */
export function ownAttempts(run: Run): { state: StepState; attempt: Attempt }[] {
  return [...run.replaced, ...run.steps]
    .flatMap((state) => state.attempts.map((attempt) => ({ state, attempt })))
    .filter(({ attempt }) => !isInherited(attempt));
}

export function failedACheck({ criteria_results }: Verdict): boolean {
  return criteria_results.some(({ passed, by_model }) => !passed && !by_model);
}

export function hasWrongAcceptance(run: Run): boolean {
  return ownAttempts(run).some(
    ({ attempt }) => attempt.verdict?.verdict === "accept" && labelOn(run, attempt.id) === "wrong",
  );
}

/** It succeeded, on no person's mere say, and nobody has since found an acceptance wrong. */
export function isVerified(run: Run): boolean {
  return (
    run.ending?.status === "succeeded" &&
    run.steps.every(({ progress }) => progress.status === "accepted" && progress.accepted_by !== "person") &&
    run.final_review?.judged_by !== "person" &&
    labelOn(run, FINAL_REVIEW) !== "wrong" &&
    !hasWrongAcceptance(run)
  );
}
