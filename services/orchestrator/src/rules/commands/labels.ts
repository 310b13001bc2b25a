import { quote } from "@tercet/base";
import { FINAL_REVIEW_ID, type LabelCommand, type RunEvent } from "@tercet/contracts";
import { findAttemptCoveringGoal, ownAttempts, type Run } from "@tercet/run";

/** A label is for the record. It changes nothing in the run, and may come at any time. */
export function onLabel(
  run: Run,
  { principal, command }: { principal: string; command: LabelCommand },
): RunEvent[] {
  const { command_id, label, text } = command;
  // Where a step's verdict stood for the final review, a label on that review is a label on the verdict.
  const standIn =
    command.attempt_id === FINAL_REVIEW_ID && run.final_review?.judged_by !== "model"
      ? findAttemptCoveringGoal(run)
      : undefined;
  const attempt_id = standIn?.id ?? command.attempt_id;
  const hasVerdict =
    attempt_id === FINAL_REVIEW_ID
      ? run.ending && run.final_review?.judged_by === "model"
      : ownAttempts(run).some(({ attempt }) => attempt.id === attempt_id && attempt.verdict);
  if (hasVerdict) return [{ type: "verdict_labelled", command_id, principal, attempt_id, label, text }];
  const reason =
    attempt_id === FINAL_REVIEW_ID
      ? `Run ${run.run_id} has not ended with a final review by the critic.`
      : `Run ${run.run_id} gave no verdict on ${quote(attempt_id)}.${run.previous_run ? ` If it was inherited, label it in ${run.previous_run.run_id}.` : ""}`;
  return [{ type: "command_refused", command_id, principal, reason }];
}
