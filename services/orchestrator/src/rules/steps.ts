import { countWithNoun } from "@tercet/base";
import { type Choice, ElicitationChoice, type Request, type RunEvent } from "@tercet/contracts";
import {
  isAcceptedOrSkipped,
  isHeldForHarm,
  isReplanDue,
  needsPlan,
  parallelCommandsFor,
  type Run,
  type StepState,
  unfinishedDependencies,
} from "@tercet/run";
import { expandBatch, findBatchesThatDelayEscalation, findFullBatches } from "./batches.ts";
import { nextAllowance } from "./budget.ts";
import { findEarlierDecisions } from "./earlier-decisions.ts";
import { isObsoleteAfterEscalation, replanEvent } from "./plans.ts";
import { issueTask, raiseRequest, reviewOf } from "./tasks-and-requests.ts";
import { findSummaryOf } from "./write-checks.ts";

/**
 * Finds the first step that cannot go on by itself, and asks a person, calls for a new plan, or applies
 * `on_exhausted`.
 */
export function resolveBlockedStep(run: Run): RunEvent[] {
  const askedAbout = new Set(run.requests.map(({ step_id }) => step_id));
  const delaying = needsPlan(run) ? [] : findBatchesThatDelayEscalation(run);
  for (const state of run.steps) {
    if (state.progress.status === "escalated" && state.batch && delaying.includes(state.batch.step_id))
      continue;
    // Hundreds of items may be waiting like this, and there is nothing more to do about any of them.
    if (state.progress.status === "awaiting_call_ruling" && askedAbout.has(state.step.id)) continue;
    const events = eventsForBlockedStep(run, state);
    if (events.length > 0) return events;
  }
  return [];
}

function eventsForBlockedStep(run: Run, state: StepState): RunEvent[] {
  const { step, progress, attempts } = state;
  const step_id = step.id;
  const ask = (request: Omit<Request, "id">) => {
    const asked = run.requests.some((open) => open.step_id === step_id);
    return asked || (isReplanDue(run) && isObsoleteAfterEscalation(request))
      ? []
      : [raiseRequest(run, request)];
  };

  switch (progress.status) {
    case "awaiting_call_ruling": {
      const { kind, call, task, reason, may_repeat, covers, elicitation } = progress;
      if (elicitation) {
        const choices = ElicitationChoice.options;
        return ask({
          kind,
          cause: elicitation.mode,
          step_id,
          message: reason,
          choices,
          call,
          task,
          elicitation,
        });
      }
      const approving: Choice[] =
        may_repeat && covers?.length ? ["approve", "deny", "done"] : ["approve", "deny"];
      const choices: Choice[] = kind === "approval" ? approving : ["done", "repeat", "fail"];
      const history = kind === "approval" ? findEarlierDecisions(run, state, call) : [];
      const cause = may_repeat ? "repeat" : (history[0]?.cause ?? "call");
      return ask({
        kind,
        cause,
        step_id,
        message: [reason, ...history.map(({ warning }) => warning)].join("\n"),
        choices,
        call,
        task,
        summary: findSummaryOf(call, state),
      });
    }
    case "task_faulted": {
      const review = { ...reviewOf(state), message: progress.reason, task: progress.task };
      if (!progress.writes_in_doubt) return ask({ ...review, cause: "fault" });
      // Only resuming the attempt can tell what it wrote, so the run cannot go on without it.
      return ask({ ...review, cause: "writes_in_doubt", choices: ["retry", "fail"] });
    }
    case "sent_to_person_by_caller": {
      const { choices, ...review } = reviewOf(state);
      // Skipping it would let its dependants start before the steps that it waits for.
      const isEarly = unfinishedDependencies(run, state).length > 0;
      const others = choices.filter((choice) => choice !== "retry" && (choice !== "skip" || !isEarly));
      return ask({ ...review, cause: "caller", message: progress.reason, choices: ["retry", ...others] });
    }
    case "escalated": {
      const isCalled = run.escalations.some((escalation) => escalation.step_id === step_id);
      return isCalled ? [] : [replanEvent(step_id, progress.reason)];
    }
    case "exhausted": {
      const times = attempts.filter(({ overtaken }) => !overtaken).length;
      const rejected = times > 0 ? `Step ${step_id} was rejected ${countWithNoun(times, "time")}. ` : "";
      const reason = `${rejected}${progress.reason}`;
      // The caller of a stepped run can cause rejections, and must not be able to skip a step that way.
      const on_exhausted = run.goal.stepped ? "human" : run.blueprint.on_exhausted;
      if (on_exhausted === "human") return ask({ ...reviewOf(state), cause: "attempts", message: reason });
      if (on_exhausted === "replan") return [{ type: "step_escalated", step_id, reason }];
      return [
        on_exhausted === "skip"
          ? { type: "step_skipped", step_id, reason }
          : { type: "failure_called", reason },
      ];
    }
    default:
      return [];
  }
}

/** Gives a step a new round of attempts. */
export function reopenStep({ blueprint }: Run, { step, attempts }: StepState): RunEvent {
  return {
    type: "step_reopened",
    step_id: step.id,
    attempt_limit: attempts.length + blueprint.limits.max_attempts,
  };
}

export function startReadyStep(run: Run): RunEvent[] {
  if (needsPlan(run) || isHeldForHarm(run) || !nextAllowance(run)) return [];
  const pending = run.steps.filter(({ progress }) => progress.status === "pending");
  if (pending.length === 0) return [];
  const finished = new Set(run.steps.filter(isAcceptedOrSkipped).map(({ step }) => step.id));
  const fullBatches = findFullBatches(run);
  const ready = pending.find(
    ({ step, batch, attempts, is_execute_requested }) =>
      !step.wait &&
      (!run.goal.stepped || is_execute_requested || step.for_each) &&
      (!batch || attempts.length > 0 || !fullBatches.includes(batch.step_id)) &&
      step.depends_on.every((id) => finished.has(id)),
  );
  if (!ready) return [];
  return ready.step.for_each ? [expandBatch(run, ready, ready.step.for_each)] : startAttempt(run, ready);
}

function startAttempt(run: Run, state: StepState): RunEvent[] {
  const { step, revision, attempts } = state;
  const commands = parallelCommandsFor(run, state);
  const number = attempts.length + 1;
  const attempt_id = `${step.id}:r${revision}:a${number}`;
  return [
    {
      type: "attempt_started",
      step_id: step.id,
      attempt_id,
      number,
      ...(commands.length > 0 && { parallel_commands: commands }),
    },
    issueTask(run, { kind: "execute", step_id: step.id, attempt_id, resumption: 0 }),
  ];
}
