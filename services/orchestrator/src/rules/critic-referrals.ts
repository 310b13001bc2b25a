import type { EventOf, Request, RunEvent } from "@tercet/contracts";
import { isReplanningAfterHarm, type Run, stepOf } from "@tercet/run";
import { raiseRequest, resumeTask, reviewOf } from "./tasks-and-requests.ts";

/**
 * Raises a review at once, for what the critic must not leave to the planner or to `on_exhausted`. Until a review of
 * harm is answered, no step starts and no waiting attempt goes on.
 */
export function callPerson(run: Run, referral: Omit<EventOf<"person_called">, "type">): RunEvent[] {
  const { step_id, cause, reason } = referral;
  const subject = step_id === undefined ? "the final review" : `step ${step_id}`;
  const message =
    cause === "harm"
      ? `A harmful change has been made, as the critic found in ${subject}: ${reason}\nNothing undoes it by itself, and no further step starts until you answer.`
      : `The critic could not read all of the evidence for ${subject}, so it has accepted nothing. ${reason}`;
  const review = step_id === undefined ? FINAL_REVIEW_REQUEST : reviewOf(stepOf(run, step_id));
  return [{ type: "person_called", ...referral }, raiseRequest(run, { ...review, cause, message })];
}

const FINAL_REVIEW_REQUEST: Pick<Request, "kind" | "choices"> = {
  kind: "review",
  choices: ["replan", "accept", "fail"],
};

/**
 * A person who has the plan revised after harm does not want the waiting attempts to make their writes first. Such an
 * attempt is resumed without its check, only to end and to report what it has done.
 */
export function dropWriteCheckAfterHarm(run: Run): RunEvent[] {
  const task = isReplanningAfterHarm(run) && run.deferred_tasks.find(({ kind }) => kind === "write_check");
  const proposal = task && stepOf(run, task.step_id).proposal;
  return task && proposal ? [{ type: "task_dropped", task }, resumeTask(run, proposal.task)] : [];
}
