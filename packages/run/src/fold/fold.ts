import type { EventOf, LogEntry, RunEvent } from "@tercet/contracts";
import { NO_USAGE } from "../budget/usage.ts";
import type { Run } from "../state/run.ts";
import { withMessagesRead, withReceivedMessage } from "./messages.ts";
import { withAdoptedPlan, withBatchItems, withInheritedWork } from "./plans.ts";
import { withAnsweredRequest, withOpenRequest, withWithdrawnRequest } from "./requests.ts";
import {
  withAttempt,
  withAttemptsEnded,
  withLandedChanges,
  withMergeResults,
  withProgress,
  withStep,
  withStepCommand,
  withStepEnded,
  withWriteCheck,
} from "./steps.ts";
import { finishTask, withCost, withDeferredTask, withDroppedTask, withIssuedTask } from "./tasks.ts";
import { withKeptSignal, withWaitEnded, withWaitStarted } from "./waits.ts";

export function foldEntry(run: Run | undefined, { at, events }: LogEntry): Run | undefined {
  return events.reduce<Run | undefined>((state, event) => {
    if (event.type === "run_started") return initialState(event, at);
    if (!state) throw new Error(`A run's log cannot begin with ${event.type}`);
    const next = applyEvent(state, event, at);
    return "command_id" in event ? { ...next, command_ids: [...next.command_ids, event.command_id] } : next;
  }, run);
}

/** Lets a rule see the state that some events would lead to. The times in that state are meaningless. */
export function previewEvents(run: Run, events: RunEvent[]): Run {
  return foldEntry(run, { at: run.started_at, events }) ?? run;
}

function initialState({ type: _type, ...started }: EventOf<"run_started">, at: string): Run {
  return {
    ...started,
    started_at: at,
    plans: [],
    steps: [],
    replaced_steps: [],
    landed_changes: [],
    escalations: [],
    reported_harm: [],
    awaited_tasks: [],
    task_issue_times: [],
    deferred_tasks: [],
    run_level_tasks: [],
    requests: [],
    answers: [],
    withdrawals: [],
    earlier_answers: [],
    messages: [],
    kept_signals: [],
    waits_started: 0,
    denials: [],
    requests_raised: 0,
    proposals_made: 0,
    clarifications: [],
    labels: [],
    command_ids: [],
    refusals: [],
    usage: NO_USAGE,
    usage_by_role: {},
  };
}

// The fold only records decisions and makes none, so a change to the rules cannot change the state of an old run.
function applyEvent(run: Run, event: Exclude<RunEvent, { type: "run_started" }>, at: string): Run {
  switch (event.type) {
    case "work_inherited":
      return withInheritedWork(run, event, at);

    case "run_queued": {
      const { type: _type, ...reason } = event;
      return { ...run, queued: { ...reason, since: run.queued?.since ?? at } };
    }
    case "run_admitted":
      return { ...run, queued: undefined };
    case "task_deferred":
      return withDeferredTask(run, event.task);
    case "task_dropped":
      return withDroppedTask(run, event.task);
    case "task_issued":
      return withIssuedTask(run, event.task, at);
    case "task_reported": {
      const task = run.awaited_tasks.find(({ task_id }) => task_id === event.task_id);
      if (!task) return run;
      const finished = finishTask(withCost(run, event.usage, at), task, event);
      return task.kind === "plan" ? { ...finished, down_servers: event.down_servers } : finished;
    }
    case "task_stopped":
      return finishTask(withCost(run, event.usage, at), event.task, event);

    case "workspace_prepared":
      return { ...run, project: event.project };

    case "plan_adopted":
      return withAdoptedPlan(run, event, at);
    case "replan_called": {
      const { type: _type, ...escalation } = event;
      return { ...run, escalations: [...run.escalations, escalation] };
    }
    case "replan_dropped":
      return { ...run, escalations: run.escalations.filter(({ is_message }) => is_message) };

    case "message_received":
      return withReceivedMessage(run, event);
    case "messages_read":
      return withMessagesRead(run);
    case "signal_received":
      return withKeptSignal(run, event);
    case "wait_started":
      return withWaitStarted(run, event, at);
    case "wait_ended":
      return withWaitEnded(run, event);

    case "step_expanded":
      return withBatchItems(run, event);
    case "attempt_started": {
      const attempt = {
        id: event.attempt_id,
        number: event.number,
        started_at: at,
        writes: [],
        built_on: run.landed_changes.length,
        ...(event.parallel_commands && { parallel_commands: event.parallel_commands }),
      };
      return withStep(run, event.step_id, (state) => ({
        ...state,
        is_execute_requested: undefined,
        attempts: [...state.attempts, attempt],
      }));
    }
    case "attempt_progressed":
      return withAttempt(run, event.step_id, {
        progress: { number: event.number, active_task: event.active_task },
      });
    case "writes_proposed": {
      const proposal = { task: event.task, calls: event.calls, number: run.proposals_made + 1 };
      return withStep({ ...run, proposals_made: proposal.number }, event.step_id, (state) => ({
        ...state,
        proposal,
      }));
    }
    case "write_check_recorded":
      return withWriteCheck(run, event);
    case "result_recorded":
      return withAttempt(run, event.result.step_id, { result: event.result });
    case "verdict_recorded": {
      const { verdict } = event;
      const judged = withAttempt(run, verdict.step_id, { verdict, ended_at: at });
      return withProgress(judged, verdict.step_id, { status: "pending" });
    }
    case "merge_check_recorded":
      return withMergeResults(run, event);
    case "step_accepted": {
      const progress = { status: "accepted", output: event.output, accepted_by: event.accepted_by } as const;
      return withStep(withLandedChanges(run, event.step_id), event.step_id, (state) =>
        withStepEnded({ ...state, progress }, at),
      );
    }
    case "step_overtaken":
      return withStep(
        withAttempt(run, event.step_id, { overtaken: event.reason }),
        event.step_id,
        (state) => ({
          ...state,
          progress: { status: "pending" },
          attempt_limit: Math.max(state.attempt_limit, state.attempts.length) + 1,
        }),
      );
    case "step_skipped": {
      const progress = { status: "skipped", reason: event.reason } as const;
      return withStep(run, event.step_id, (state) => withStepEnded({ ...state, progress }, at));
    }
    case "step_escalated":
      return withProgress(run, event.step_id, { status: "escalated", reason: event.reason });
    case "step_exhausted":
      return withProgress(run, event.step_id, { status: "exhausted", reason: event.reason });
    case "step_interrupted":
      return withProgress(run, event.step_id, { status: "interrupted", task: event.task });
    case "step_held":
      return withProgress(run, event.step_id, { status: "awaiting_verify_command" });
    case "step_referred":
      return withStep(run, event.step_id, (state) => ({
        ...state,
        is_execute_requested: undefined,
        progress: { status: "sent_to_person_by_caller", reason: event.reason },
      }));
    case "person_called": {
      const { step_id, cause, reason } = event;
      const reported_harm = cause === "harm" ? [...run.reported_harm, reason] : run.reported_harm;
      return withProgress({ ...run, reported_harm }, step_id, {
        status: "sent_to_person_by_critic",
        cause,
        reason,
      });
    }
    case "step_called":
      return withStepCommand(run, event);
    case "step_stalled": {
      const { type: _type, step_id, ...fault } = event;
      return withProgress(run, step_id, { status: "task_faulted", ...fault });
    }
    case "step_parked": {
      const { type: _type, step_id, ...pendingCall } = event;
      return withProgress(run, step_id, { status: "awaiting_call_ruling", ...pendingCall });
    }
    case "step_reopened":
      return withStep(run, event.step_id, (state) => ({
        ...withAttemptsEnded(state, at),
        progress: { status: "pending" },
        attempt_limit: event.attempt_limit,
      }));
    case "final_review_recorded":
      return { ...run, final_review: event.review, latest_final_review: event.review };

    case "request_raised":
      return withOpenRequest(run, event.request, at);
    case "request_withdrawn":
      return withWithdrawnRequest(run, event, at);
    case "request_answered": {
      const { type: _type, command_id: _id, ...answer } = event;
      return withAnsweredRequest(run, { ...answer, at });
    }
    case "request_expired":
      return withAnsweredRequest(run, { request_id: event.request_id, choice: "expired", at });
    case "verdict_labelled": {
      const { type: _type, command_id: _id, ...label } = event;
      const others = run.labels.filter(({ attempt_id }) => attempt_id !== label.attempt_id);
      return { ...run, labels: [...others, { ...label, at }] };
    }
    case "command_refused":
      return { ...run, refusals: [...run.refusals, { command_id: event.command_id, reason: event.reason }] };
    case "cancel_called": {
      const { command_id: id, principal, text } = event;
      return text ? { ...run, cancel_message: { id, principal, text, sent_at: at, is_read: true } } : run;
    }

    case "run_held":
      return {
        ...run,
        is_held_after_restore: true,
        times_held_after_restore: (run.times_held_after_restore ?? 0) + 1,
        may_have_lost_writes: true,
      };
    case "run_released":
      return { ...run, is_held_after_restore: false, may_have_lost_writes: event.may_have_lost_writes };

    case "failure_called":
      return { ...run, pending_failure: event.reason };
    case "stop_called":
      return { ...run, pending_stop: { status: event.status, reason: event.reason } };
    case "run_ended": {
      const { type: _type, ...ending } = event;
      return {
        ...run,
        ending: { ...ending, at },
        queued: undefined,
        deferred_tasks: [],
        steps: run.steps.map((state) => withStepEnded(state, at)),
      };
    }
    case "run_retried":
    case "run_continued": {
      const { type, run_id, command_id, text } = event;
      return {
        ...run,
        next_run: { run_id, command_id, text, link: type === "run_retried" ? "retry" : "message" },
      };
    }
  }
}
