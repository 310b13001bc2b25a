import {
  type Attempt,
  FINAL_REVIEW,
  failedACheck,
  type Judge,
  labelOn,
  ownAttempts,
  type Run,
  type RunEvent,
  type StepState,
  type TaskRef,
} from "@tercet/contracts";

/** Whether a role's piece of work was good, as far as anything independent of it has said. */
export interface Standing {
  label: "accepted" | "rejected";
  label_source: Judge;
  /** The critic's word on the attempt, or on the run. */
  verdict: string | null;
}

const standing = (isGood: boolean, label_source: Judge, verdict: string | null = null): Standing => ({
  label: isGood ? "accepted" : "rejected",
  label_source,
  verdict,
});

/** `undefined` when nothing has judged it. */
export function standingOf(task: TaskRef, run: Run, events: RunEvent[]): Standing | undefined {
  if (task.kind === "plan") return ofPlan(task, run, events);
  if (task.kind === "review") return ofFinalReview(task, run, events);
  const own = ownAttempts(run).find(({ attempt }) => attempt.id === task.attempt_id);
  return own && (task.kind === "execute" ? ofAttempt : ofVerdict)(own, run);
}

interface Own {
  state: StepState;
  attempt: Attempt;
}

function wasAcceptedByPerson({ state: { progress, attempts }, attempt }: Own): boolean {
  return progress.status === "accepted" && progress.accepted_by === "person" && attempt === attempts.at(-1);
}

function ofAttempt(own: Own, run: Run): Standing | undefined {
  const { id, verdict } = own.attempt;
  const label = labelOn(run, id);
  if (verdict && label)
    return standing((verdict.verdict === "accept") === (label === "right"), "person", verdict.verdict);
  if (wasAcceptedByPerson(own)) return standing(true, "person", verdict?.verdict);
  return (
    verdict &&
    standing(
      verdict.verdict === "accept",
      failedACheck(verdict) ? "checks" : verdict.judged_by,
      verdict.verdict,
    )
  );
}

/** A verdict stands, on the model's own word, unless a person or a check has gone against it. */
function ofVerdict(own: Own, run: Run): Standing | undefined {
  const { id, verdict } = own.attempt;
  if (!verdict) return undefined;
  // It is told to leave a low score out of its verdict.
  const isCaughtOut =
    verdict.overruled && verdict.criteria_results.some(({ passed, score }) => !passed && score === undefined);
  if (isCaughtOut) return standing(false, "checks", verdict.verdict);
  const label = labelOn(run, id);
  if (label) return standing(label === "right", "person", verdict.verdict);
  return wasAcceptedByPerson(own)
    ? standing(false, "person", verdict.verdict)
    : standing(true, "model", verdict.verdict);
}

/** What the log says next after a task's last report, which is what came of it. */
function outcomeOf({ attempt_id }: TaskRef, events: RunEvent[]): RunEvent[] {
  const index = events.findLastIndex(
    (event) => event.type === "task_reported" && event.task_id.split(".")[2] === attempt_id,
  );
  return index < 0 ? [] : events.slice(index + 1);
}

function ofFinalReview(task: TaskRef, run: Run, events: RunEvent[]): Standing | undefined {
  const [next, ...later] = outcomeOf(task, events);
  if (next?.type !== "final_review_recorded") return undefined;
  const isLast = !later.some(({ type }) => type === "final_review_recorded");
  const label = isLast ? labelOn(run, FINAL_REVIEW) : undefined;
  return standing(label !== "wrong", label ? "person" : "model", next.review.verdict);
}

/** A plan is good if it carried its run to success, and bad if it was denied or had to be revised. */
function ofPlan(task: TaskRef, run: Run, events: RunEvent[]): Standing | undefined {
  const [next, ...later] = outcomeOf(task, events);
  const request = next?.type === "request_raised" && next.request.cause === "plan" ? next.request : undefined;
  const answer = run.answers.find(({ request_id }) => request_id === request?.id);
  if (answer?.choice === "deny") return standing(false, "person");
  const adopted = answer?.choice === "approve" ? later.find(({ type }) => type === "plan_adopted") : next;
  if (adopted?.type !== "plan_adopted") return undefined;

  const revision = run.plans[adopted.revision];
  if (revision)
    return standing(
      false,
      revision.because.some(({ by_person }) => by_person) ? "person" : "model",
      "escalate",
    );
  if (run.ending?.status !== "succeeded") return undefined;
  if (labelOn(run, FINAL_REVIEW)) return standing(labelOn(run, FINAL_REVIEW) === "right", "person", "accept");
  const judges = run.steps.flatMap(({ progress }) =>
    progress.status === "accepted" ? [progress.accepted_by] : [],
  );
  const judge =
    run.final_review?.judged_by ?? (["person", "model"] as const).find((one) => judges.includes(one));
  return standing(true, judge ?? "checks", run.final_review?.verdict);
}
