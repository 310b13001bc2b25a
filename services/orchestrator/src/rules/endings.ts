import { countWithNoun, excerpt, formatProblems, type JsonObject } from "@tercet/base";
import type { Ending, RunEvent } from "@tercet/contracts";
import {
  describeCall,
  distinctWrites,
  isAcceptedOrSkipped,
  needsPlan,
  type Run,
  withoutItems,
  writesOfRun,
} from "@tercet/run";
import { nextAllowance } from "./budget.ts";
import { isIdle, issueRunLevelTask, withdrawRequests } from "./tasks-and-requests.ts";

const CALL_EXCERPT = 300;

/** A run succeeds only when every step was accepted. */
export function finishCompletedRun(run: Run): RunEvent[] {
  if (needsPlan(run) || !isIdle(run) || !run.steps.every(isAcceptedOrSkipped)) return [];

  const skipped = run.steps.flatMap(({ step, progress }) =>
    progress.status === "skipped" ? [`Step ${step.id} was skipped. ${progress.reason}`] : [],
  );
  if (skipped.length > 0) return [endRun(run, "partial", skipped.join("\n"))];

  const { final_review, judging } = run.blueprint;
  const wantsReview = final_review ?? (judging === "model" && run.plans.at(-1)?.source === "planner");
  if (!wantsReview || run.final_review?.verdict === "accept") return [endRun(run, "succeeded")];
  return nextAllowance(run) ? [issueRunLevelTask(run, "review")] : [];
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

export function endRun(run: Run, status: Ending["status"], reason?: string): RunEvent {
  return {
    type: "run_ended",
    status,
    reason: reason && [reason, ...describeHalts(run, reason), ...describeWritesToCheck(run)].join("\n"),
    output: runOutputOf(run),
  };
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
  const unknown = distinctWrites(made.filter(({ write }) => write.outcome === "unknown"));
  const unchecked = distinctWrites(
    made.filter(
      ({ write, by }) => write.outcome === "succeeded" && run.steps.includes(by) && !isAcceptedOrSkipped(by),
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

/** The accepted outputs that no accepted step built on. */
function runOutputOf(run: Run): JsonObject {
  const accepted = withoutItems(run.steps.filter(isAcceptedOrSkipped)).flatMap(({ step, progress }) =>
    progress.status === "accepted" ? [{ step, output: progress.output }] : [],
  );
  const used = new Set(accepted.flatMap(({ step }) => step.depends_on));
  return Object.fromEntries(
    accepted.flatMap(({ step, output }) => (used.has(step.id) ? [] : [[step.id, output]])),
  );
}
