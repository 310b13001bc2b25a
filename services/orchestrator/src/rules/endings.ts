import {
  counted,
  describeCall,
  type Ending,
  excerpt,
  isSettled,
  type JsonObject,
  listProblems,
  needsPlan,
  type Run,
  type RunEvent,
  withoutItems,
} from "@tercet/contracts";
import { distinctWrites, writesOf } from "@tercet/run";
import { nextAllowance } from "./budget.ts";
import { isIdle, issueRunTask, withdraw } from "./issue.ts";

const CALL_EXCERPT = 300;

/** A run succeeds only when every step was accepted. */
export function conclude(run: Run): RunEvent[] {
  if (needsPlan(run) || !isIdle(run) || !run.steps.every(isSettled)) return [];

  const skipped = run.steps.flatMap(({ step, progress }) =>
    progress.status === "skipped" ? [`Step ${step.id} was skipped. ${progress.reason}`] : [],
  );
  if (skipped.length > 0) return [end(run, "partial", skipped.join("\n"))];

  const { final_review, judging } = run.blueprint;
  const wantsReview = final_review ?? (judging === "model" && run.plans.at(-1)?.source === "planner");
  if (!wantsReview || run.final_review?.verdict === "accept") return [end(run, "succeeded")];
  return nextAllowance(run) ? [issueRunTask(run, "review")] : [];
}

/** A failing run waits for the attempts in hand, so that its record names everything that was done. */
export function windDown(run: Run): RunEvent[] {
  const { requests, awaited, steps, failure: reason = "" } = run;
  if (requests.length > 0) return withdraw(requests, "The run is failing.");
  // No worker has a held run's tasks, so they would be waited for in vain.
  if (run.is_held) return [{ type: "stop_called", status: "failed", reason }];
  if (awaited.length > 0) return [];
  const needsJournals = steps.some(
    ({ progress }) => progress.status === "stalled" && progress.writes_in_doubt,
  );
  return [needsJournals ? { type: "stop_called", status: "failed", reason } : end(run, "failed", reason)];
}

export function end(run: Run, status: Ending["status"], reason?: string): RunEvent {
  return {
    type: "run_ended",
    status,
    reason: reason && [reason, ...haltsIn(run, reason), ...looseEnds(run)].join("\n"),
    output: outputOf(run),
  };
}

function haltsIn({ steps }: Run, reason: string): string[] {
  return steps.flatMap(({ step, progress, attempts }) => {
    const halt =
      progress.status === "accepted" ? undefined : attempts.findLast(({ result }) => result)?.result?.halt;
    return halt && !reason.includes(halt.reason) ? [`Step ${step.id}: ${halt.reason}`] : [];
  });
}

/** The writes that someone may have to see to. */
function looseEnds(run: Run): string[] {
  const made = writesOf(run);
  const unknown = distinctWrites(made.filter(({ write }) => write.outcome === "unknown"));
  const unchecked = distinctWrites(
    made.filter(({ write, by }) => write.outcome === "succeeded" && run.steps.includes(by) && !isSettled(by)),
  );
  const listed = listProblems(unchecked.map((write) => excerpt(describeCall(write), CALL_EXCERPT)));
  return [
    ...unknown.map((write) => `It is not known whether this write happened: ${describeCall(write)}`),
    ...(unchecked.length > 0
      ? [`Steps that were not accepted made ${counted(unchecked.length, "write")}:\n${listed}`]
      : []),
  ];
}

/** The accepted outputs that no accepted step built on. */
function outputOf(run: Run): JsonObject {
  const accepted = withoutItems(run.steps.filter(isSettled)).flatMap(({ step, progress }) =>
    progress.status === "accepted" ? [{ step, output: progress.output }] : [],
  );
  const used = new Set(accepted.flatMap(({ step }) => step.depends_on));
  return Object.fromEntries(
    accepted.flatMap(({ step, output }) => (used.has(step.id) ? [] : [[step.id, output]])),
  );
}
