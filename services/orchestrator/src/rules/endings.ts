import { countWithNoun, excerpt, formatProblems, quote } from "@tercet/base";
import type { Ending, EventOf, RunEvent } from "@tercet/contracts";
import {
  describeCall,
  distinctWrites,
  hasPlanner,
  isAcceptedOrSkipped,
  isSuperseded,
  needsPlan,
  type Run,
  unreadMessages,
  writesOfRun,
} from "@tercet/run";
import { finalReviewNeedsModel, needsFinalReview } from "../tasks/final-review-scope.ts";
import { resultOfRun, runOutputOf } from "../tasks/run-output.ts";
import { nextAllowance } from "./budget.ts";
import { replanEvent } from "./plans.ts";
import { isIdle, issueRunLevelTask, withdrawRequests } from "./tasks-and-requests.ts";

const CALL_EXCERPT = 300;

/** A run succeeds only when every step was accepted. */
export function finishCompletedRun(run: Run): RunEvent[] {
  if (needsPlan(run) || !isIdle(run) || !run.steps.every(isAcceptedOrSkipped)) return [];

  const skipped = run.steps
    .filter((state) => !isSuperseded(run, state))
    .flatMap(({ step, progress }) =>
      progress.status === "skipped" ? [`Step ${step.id} was skipped. ${progress.reason}`] : [],
    );
  if (skipped.length > 0) return [endRun(run, "partial", skipped.join("\n"))];

  const answer = resultOfRun(run);
  if (answer && "problem" in answer)
    return [
      hasPlanner(run.blueprint)
        ? replanEvent(undefined, answer.problem)
        : { type: "failure_called", reason: answer.problem },
    ];
  if (!needsFinalReview(run) || run.final_review?.verdict === "accept")
    return [{ ...endRun(run, "succeeded"), ...answer }];
  // Checks alone need no budget.
  return nextAllowance(run) || !finalReviewNeedsModel(run) ? [issueRunLevelTask(run, "review")] : [];
}

/** A failing run waits for its running attempts, so that its record names everything that was done. */
export function finishFailingRun(run: Run): RunEvent[] {
  const { requests, awaited_tasks, steps, pending_failure: reason = "" } = run;
  if (requests.length > 0) return withdrawRequests(requests, "The run is failing.");
  // No worker has a held run's tasks, so they would be waited for in vain.
  if (run.is_held_after_restore) return [{ type: "stop_called", status: "failed", reason }];
  if (awaited_tasks.length > 0) return [];
  const needsJournals = steps.some(
    ({ progress }) => progress.status === "task_faulted" && progress.writes_in_doubt,
  );
  return [needsJournals ? { type: "stop_called", status: "failed", reason } : endRun(run, "failed", reason)];
}

export function endRun(run: Run, status: Ending["status"], reason?: string): EventOf<"run_ended"> {
  return {
    type: "run_ended",
    status,
    reason:
      reason &&
      [
        reason,
        ...describeHarm(run, reason),
        ...describeHalts(run, reason),
        ...describeWritesToCheck(run),
        ...unreadMessages(run).map(
          ({ principal, text }) => `This message from ${principal} had not been read: ${quote(text)}`,
        ),
      ].join("\n"),
    output: runOutputOf(run),
  };
}

/** A run that is ending withdraws its reviews, so its reason is the last place where a person can learn of harm. */
function describeHarm({ reported_harm }: Run, reason: string): string[] {
  return reported_harm
    .filter((harm) => !reason.includes(harm))
    .map((harm) => `A harmful change was made: ${harm}`);
}

function describeHalts({ steps }: Run, reason: string): string[] {
  return steps.flatMap(({ step, progress, attempts }) => {
    const halt =
      progress.status === "accepted" ? undefined : attempts.findLast(({ result }) => result)?.result?.halt;
    return halt && !reason.includes(halt.reason) ? [`Step ${step.id}: ${halt.reason}`] : [];
  });
}

/** Lists the writes that a person may have to check or undo. */
function describeWritesToCheck(run: Run): string[] {
  const made = writesOfRun(run);
  const current = new Set(run.steps);
  const unknown = distinctWrites(made.filter(({ write }) => write.outcome === "unknown"));
  const unchecked = distinctWrites(
    made.filter(
      ({ write, by }) => write.outcome === "succeeded" && current.has(by) && !isAcceptedOrSkipped(by),
    ),
  );
  const listed = formatProblems(unchecked.map((write) => excerpt(describeCall(write), CALL_EXCERPT)));
  return [
    ...unknown.map((write) => `It is not known whether this write happened: ${describeCall(write)}`),
    ...(unchecked.length > 0
      ? [`Steps that were not accepted made ${countWithNoun(unchecked.length, "write")}:\n${listed}`]
      : []),
  ];
}
