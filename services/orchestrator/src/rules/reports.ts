import { hashOf } from "@tercet/base";
import {
  type FinalReview,
  type Report,
  type Result,
  type Role,
  type RunEvent,
  type TaskOutcome,
  TaskRef,
  type Verdict,
} from "@tercet/contracts";
import {
  describeStoppedWrites,
  isReplanningAfterHarm,
  mayCarryOn,
  previewEvents,
  ROLE_OF_TASK,
  type Run,
  stepOf,
  unreadMessages,
} from "@tercet/run";
import { callPerson } from "./critic-referrals.ts";
import { acceptStep, onMergeCheck } from "./landing.ts";
import { askAboutPlanner, onPlan, onQuestion, replanEvent } from "./plans.ts";
import { afterRejection, withHaltReason } from "./rejections.ts";
import { onWorkspacePrepared } from "./setup.ts";
import { reopenStep } from "./steps.ts";
import { issueCritique, raiseRequest, resumeTask } from "./tasks-and-requests.ts";
import { findEscalatedWrites, onProposedWrites, onWriteCheck } from "./write-checks.ts";

/** A report counts only for a task that is awaited, and only from the role that was given it. */
export function onReport(
  before: Run,
  role: Role,
  { task_id, outcome, usage, writes, checkpoint, tools }: Report,
): RunEvent[] {
  const task = before.awaited_tasks.find((awaited) => awaited.task_id === task_id);
  if (!task || ROLE_OF_TASK[task.kind] !== role || before.pending_stop) return [];
  if (outcome.type === "progress") return onProgress(before, task, outcome);
  const down_servers = "down_servers" in outcome ? outcome.down_servers : undefined;
  const reported: RunEvent = {
    type: "task_reported",
    task_id,
    usage,
    writes,
    checkpoint,
    tools,
    down_servers,
  };
  // What follows may need the slot and the allowance that this task had.
  const run = previewEvents(before, [reported]);
  // The run still lacks a plan, so the planner is asked again.
  if (task.kind === "plan" && run.is_planner_out_of_date && unreadMessages(run).length > 0) return [reported];
  const inDoubt = task.kind === "execute" && (writes?.some((write) => write.outcome === "unknown") ?? true);
  const consequences =
    outcome.type === "fault" ? onFault(run, task, outcome.reason, inDoubt) : onOutcome(run, task, outcome);
  return [reported, ...consequences];
}

function onProgress(
  run: Run,
  { step_id, kind }: TaskRef,
  { number, active_task }: { number: number; active_task: string },
): RunEvent[] {
  if (kind !== "execute" || step_id === undefined) return [];
  const isNews = number > (stepOf(run, step_id).attempts.at(-1)?.progress?.number ?? 0);
  return isNews ? [{ type: "attempt_progressed", step_id, number, active_task }] : [];
}

function onOutcome(run: Run, task: TaskRef, outcome: TaskOutcome): RunEvent[] {
  if (outcome.type === "paused") return [resumeTask(run, task)];
  if (task.kind === "setup" && outcome.type === "project") return onWorkspacePrepared(run, outcome.project);
  if (task.kind === "plan" && outcome.type === "plan") return onPlan(run, outcome.plan);
  if (task.kind === "plan" && outcome.type === "question") return onQuestion(run, outcome.question);
  if (task.kind === "plan" && outcome.type === "carry_on" && mayCarryOn(run))
    return [{ type: "messages_read", reason: outcome.reason }];
  if (task.kind === "execute" && outcome.type === "interrupted" && task.step_id)
    return [{ type: "step_interrupted", step_id: task.step_id, task: TaskRef.parse(task) }];
  if (task.kind === "execute" && outcome.type === "result") return onResult(run, task, outcome.result);
  if (task.kind === "execute" && outcome.type === "parked" && task.step_id) {
    return [{ ...outcome, type: "step_parked", step_id: task.step_id, task }];
  }
  if (task.kind === "execute" && outcome.type === "proposed_writes")
    return onProposedWrites(run, task, outcome.calls);
  if (task.kind === "write_check" && outcome.type === "write_check")
    return onWriteCheck(run, task, outcome.check);
  if (ROLE_OF_TASK[task.kind] === "critic" && outcome.type === "evidence_too_large")
    return callPerson(run, { step_id: task.step_id, cause: "evidence", reason: outcome.reason });
  if (task.kind === "critique" && outcome.type === "verdict") return onVerdict(run, task, outcome.verdict);
  if (task.kind === "merge_check" && outcome.type === "merge_check")
    return onMergeCheck(run, stepOf(run, task.step_id), outcome.results);
  if (task.kind === "review" && outcome.type === "review") return onFinalReview(run, task, outcome.review);
  return onFault(run, task, `It reported a ${outcome.type}.`);
}

function onResult(run: Run, task: TaskRef, result: Result): RunEvent[] {
  if (result.step_id !== task.step_id) return onFault(run, task, "Its result is for another step.");
  const { step_id } = result;
  const recorded: RunEvent = { type: "result_recorded", result };
  const escalated = findEscalatedWrites(stepOf(run, step_id));
  const isReplanned =
    isReplanningAfterHarm(run) ||
    (task.must_end && run.escalations.some((called) => called.step_id === step_id));
  if (result.status === "failed" && isReplanned)
    return [recorded, { type: "step_escalated", step_id, reason: result.error ?? "Its attempt failed." }];
  if (task.must_end) return [recorded, reopenStep(run, stepOf(run, step_id))];
  if (escalated)
    return [recorded, { type: "step_escalated", step_id, reason: describeStoppedWrites(escalated) }];
  return [
    recorded,
    run.goal.stepped ? { type: "step_held", step_id } : issueCritique(run, stepOf(run, step_id)),
  ];
}

function onVerdict(run: Run, task: TaskRef, verdict: Verdict): RunEvent[] {
  const result = stepOf(run, task.step_id).attempts.at(-1)?.result;
  if (!result || verdict.step_id !== task.step_id || verdict.result_hash !== hashOf(result)) {
    return onFault(run, task, "Its verdict is not about the recorded result.");
  }

  const { step_id, reason } = verdict;
  const recorded: RunEvent = { type: "verdict_recorded", verdict };
  if (verdict.harm) return [recorded, ...callPerson(run, { step_id, cause: "harm", reason: verdict.harm })];
  switch (verdict.verdict) {
    case "accept": {
      if (result.status !== "completed" || verdict.criteria_results.some(({ passed }) => !passed)) {
        return onFault(run, task, "It accepted a result that failed a check.");
      }
      const judged = previewEvents(run, [recorded]);
      return [recorded, acceptStep(judged, stepOf(judged, step_id), verdict.judged_by)];
    }
    case "retry":
      return [recorded, ...afterRejection(run, { task, result, verdict })];
    case "escalate":
      return [recorded, { type: "step_escalated", step_id, reason: withHaltReason(result, reason) }];
  }
}

function onFinalReview(run: Run, task: TaskRef, review: FinalReview): RunEvent[] {
  const recorded: RunEvent = { type: "final_review_recorded", review };
  if (review.verdict === "accept") {
    const isSound = !review.harm && review.criteria_results.every(({ passed }) => passed);
    return isSound ? [recorded] : onFault(run, task, "It accepted work that failed a check.");
  }
  if (review.harm) return [recorded, ...callPerson(run, { cause: "harm", reason: review.harm })];
  return [recorded, replanEvent(undefined, `The final review found: ${review.reason}`)];
}

/** A role that gives no answer never counts as having agreed. A person decides. */
function onFault(run: Run, task: TaskRef, reason: string, writes_in_doubt = false): RunEvent[] {
  if (task.kind === "plan") return [askAboutPlanner(run, reason, task)];
  if (task.kind === "setup") {
    const message = `The executor could not set up the workspace. ${reason}`;
    return [raiseRequest(run, { kind: "review", cause: "fault", message, choices: ["retry", "fail"], task })];
  }
  if (task.step_id === undefined) {
    const message = `The critic could not make the final review. ${reason}`;
    return [
      raiseRequest(run, {
        kind: "review",
        cause: "fault",
        message,
        choices: ["retry", "accept", "fail"],
        task,
      }),
    ];
  }
  const criticsWork = task.kind === "write_check" ? "check a write of" : "judge";
  const work =
    task.kind === "execute" ? "The executor could not finish" : `The critic could not ${criticsWork}`;
  return [
    {
      type: "step_stalled",
      step_id: task.step_id,
      task,
      writes_in_doubt,
      reason: `${work} step ${task.step_id}. ${reason}`,
    },
  ];
}
