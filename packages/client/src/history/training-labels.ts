import { type Attempt, FINAL_REVIEW_ID, type Judge, type RunEvent, type TaskRef } from "@tercet/contracts";
import {
  attemptIdOfTask,
  failedMechanicalCheck,
  isContinuation,
  isSameCall,
  labelOn,
  ownAttempts,
  type Run,
  type StepState,
  writeCheckIdOf,
} from "@tercet/run";

/** Says whether one attempt by a role was good, and who or what judged it. */
export interface TrainingLabel {
  label: "accepted" | "rejected";
  label_source: Judge;
  /** The critic's verdict on the attempt, or on the run. */
  verdict: string | null;
}

const trainingLabel = (
  isGood: boolean,
  label_source: Judge,
  verdict: string | null = null,
): TrainingLabel => ({
  label: isGood ? "accepted" : "rejected",
  label_source,
  verdict,
});

/** Returns `undefined` when nothing has judged the task's work. */
export function trainingLabelOf(task: TaskRef, run: Run, events: RunEvent[]): TrainingLabel | undefined {
  if (task.kind === "plan") return labelOfPlan(task, run, events);
  if (task.kind === "review") return labelOfFinalReview(task, run, events);
  const stepAttempt = ownAttempts(run).find(({ attempt }) => attempt.id === attemptIdOfTask(task));
  if (task.kind === "write_check") {
    const checks = stepAttempt?.attempt.write_checks ?? [];
    const check = checks.find(
      ({ number }) => writeCheckIdOf(attemptIdOfTask(task), number) === task.attempt_id,
    );
    // A person may deny or change a call for reasons that the critic could not know, so that proves nothing either way.
    const wasOverridden = run.answers.some(
      ({ call, choice, arguments: edited }) =>
        call && (choice === "deny" || edited) && check?.calls.some((checked) => isSameCall(checked, call)),
    );
    return check && !wasOverridden ? trainingLabel(true, "model", check.verdict) : undefined;
  }
  return stepAttempt && (task.kind === "execute" ? labelOfExecution : labelOfVerdict)(stepAttempt, run);
}

interface StepAttempt {
  state: StepState;
  attempt: Attempt;
}

function wasAcceptedByPerson({ state: { progress, attempts }, attempt }: StepAttempt): boolean {
  return progress.status === "accepted" && progress.accepted_by === "person" && attempt === attempts.at(-1);
}

function labelOfExecution(stepAttempt: StepAttempt, run: Run): TrainingLabel | undefined {
  const { id, verdict, write_checks } = stepAttempt.attempt;
  const label = labelOn(run, id);
  if (verdict && label)
    return trainingLabel((verdict.verdict === "accept") === (label === "right"), "person", verdict.verdict);
  if (wasAcceptedByPerson(stepAttempt)) return trainingLabel(true, "person", verdict?.verdict);
  if (write_checks?.at(-1)?.verdict === "escalate") return trainingLabel(false, "model", "escalate");
  return (
    verdict &&
    trainingLabel(
      verdict.verdict === "accept",
      failedMechanicalCheck(verdict) ? "checks" : verdict.judged_by,
      verdict.verdict,
    )
  );
}

/** The critic's verdict counts as good unless a person or a mechanical check has contradicted it. */
function labelOfVerdict(stepAttempt: StepAttempt, run: Run): TrainingLabel | undefined {
  const { id, verdict } = stepAttempt.attempt;
  if (!verdict) return undefined;
  // The critic's model is told not to base its verdict on scores. So being overruled for a low score is not its mistake.
  const missedFailedCheck =
    verdict.overruled && verdict.criteria_results.some(({ passed, score }) => !passed && score === undefined);
  if (missedFailedCheck) return trainingLabel(false, "checks", verdict.verdict);
  const label = labelOn(run, id);
  if (label) return trainingLabel(label === "right", "person", verdict.verdict);
  return wasAcceptedByPerson(stepAttempt)
    ? trainingLabel(false, "person", verdict.verdict)
    : trainingLabel(true, "model", verdict.verdict);
}

/** The first of these events is what the orchestrator decided about the report. */
function eventsAfterLastReport({ attempt_id }: TaskRef, events: RunEvent[]): RunEvent[] {
  const index = events.findLastIndex(
    (event) => event.type === "task_reported" && event.task_id.split(".")[2] === attempt_id,
  );
  return index < 0 ? [] : events.slice(index + 1);
}

function labelOfFinalReview(task: TaskRef, run: Run, events: RunEvent[]): TrainingLabel | undefined {
  const [next, ...laterEvents] = eventsAfterLastReport(task, events);
  if (next?.type !== "final_review_recorded") return undefined;
  const isLast = !laterEvents.some(({ type }) => type === "final_review_recorded");
  const label = isLast ? labelOn(run, FINAL_REVIEW_ID) : undefined;
  return trainingLabel(label !== "wrong", label ? "person" : "model", next.review.verdict);
}

/** A plan is good if it carried its run to success, and bad if it was denied or had to be revised. */
function labelOfPlan(task: TaskRef, run: Run, events: RunEvent[]): TrainingLabel | undefined {
  const [next, ...laterEvents] = eventsAfterLastReport(task, events);
  const request = next?.type === "request_raised" && next.request.plan ? next.request : undefined;
  const answer = run.answers.find(({ request_id }) => request_id === request?.id);
  if (answer?.choice === "deny") return trainingLabel(false, "person");
  const adopted =
    answer?.choice === "approve" ? laterEvents.find(({ type }) => type === "plan_adopted") : next;
  if (adopted?.type !== "plan_adopted") return undefined;

  // A plan that only looked first shares the label of the plan that continues it.
  const revision = run.plans.slice(adopted.revision).find(({ because }) => !isContinuation(because));
  if (revision)
    return trainingLabel(
      false,
      revision.because.some(({ by_person }) => by_person) ? "person" : "model",
      "escalate",
    );
  if (run.ending?.status !== "succeeded") return undefined;
  if (labelOn(run, FINAL_REVIEW_ID))
    return trainingLabel(labelOn(run, FINAL_REVIEW_ID) === "right", "person", "accept");
  const judges = run.steps.flatMap(({ progress }) =>
    progress.status === "accepted" ? [progress.accepted_by] : [],
  );
  const judge =
    run.final_review?.judged_by ??
    (["person", "model"] as const).find((candidate) => judges.includes(candidate));
  return trainingLabel(true, judge ?? "checks", run.final_review?.verdict);
}
