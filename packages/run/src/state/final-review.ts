import type { Attempt, FinalReview } from "@tercet/contracts";
import type { Run } from "./run.ts";

/**
 * The attempt whose verdict also served as the final review, because its step is the run's only one. An acceptance by a
 * person, or one that a later plan has added steps to, does not cover the goal. Nor does any verdict in a run that has
 * been told something, since the message may have come after it.
 */
export function findAttemptCoveringGoal({ steps: [only, second], messages }: Run): Attempt | undefined {
  if (
    second ||
    messages.length > 0 ||
    only?.progress.status !== "accepted" ||
    only.progress.accepted_by === "person"
  )
    return undefined;
  const attempt = only.attempts.at(-1);
  return attempt?.verdict?.covers_goal ? attempt : undefined;
}

/** The run's final review, or else the step's verdict that stood for it. */
export function finalReviewOf(run: Run): FinalReview | undefined {
  const verdict = run.ending?.status === "succeeded" ? findAttemptCoveringGoal(run)?.verdict : undefined;
  if (run.final_review || !verdict) return run.final_review;
  const { step_id, reason, criteria_results, judged_by } = verdict;
  return { verdict: "accept", reason, criteria_results, judged_by, step_id };
}
