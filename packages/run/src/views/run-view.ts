import { excerpt } from "@tercet/base";
import type { Role, RunStatus, RunSummary, RunView, StepStatus, StepView, Usage } from "@tercet/contracts";
import { specialistForSetup } from "../blueprints/given-plan.ts";
import { blueprintNameOf } from "../blueprints/roles.ts";
import { findPriceProblems } from "../budget/prices.ts";
import { addUsage, NO_USAGE } from "../budget/usage.ts";
import { checksOf } from "../plans/criteria.ts";
import { specialistOf } from "../plans/steps.ts";
import { finalReviewOf } from "../state/final-review.ts";
import {
  dueTimeOf,
  isAcceptedOrSkipped,
  isHeldForHarm,
  itemsOf,
  memoryUsedBy,
  needsPlan,
  publishedTasks,
  sleepingSteps,
  specOf,
  stepOf,
  unfinishedDependencies,
} from "../state/queries.ts";
import type { ChainLink, Run, StepState, UsageByRole } from "../state/run.ts";
import { ROLE_OF_TASK } from "../tasks/task-ids.ts";
import type { PendingWork } from "./lack-of-progress.ts";
import { requestViewOf } from "./request-view.ts";

const GOAL_EXCERPT = 200;

export function runViewOf(run: Run): RunView {
  return {
    run_id: run.run_id,
    goal: run.goal.goal,
    input: run.goal.input ?? null,
    ...pendingWorkOf(run),
    reason: run.ending?.reason ?? null,
    output: run.ending?.output ?? null,
    result: run.ending?.result ?? null,
    started_at: run.started_at,
    ended_at: run.ending?.at ?? null,
    blueprint: blueprintNameOf(run.goal),
    scope: run.goal.scope ?? null,
    priority: run.goal.priority ?? "normal",
    schedule: run.schedule ?? null,
    submitter: run.submitter ?? null,
    limits: run.blueprint.limits,
    warnings: [
      ...(run.refused ? [] : findPriceProblems(run.blueprint, run.prices)),
      ...(run.down_servers ?? []).map(
        ({ problem }) => `The planner had to do without some tools. ${problem}`,
      ),
    ],
    retry_of: idIfLinkedBy("retry", run.previous_run),
    retried_as: idIfLinkedBy("retry", run.next_run),
    continues: idIfLinkedBy("message", run.previous_run),
    continued_as: idIfLinkedBy("message", run.next_run),
    revision: run.plans.length,
    revisions: run.plans.map(({ source, because }) => ({ source, because })),
    spec: specOf(run) ?? null,
    checks: checksOf(run),
    steps: run.steps.map((state) => stepView(state, stepStatus(state, run), itemsOf(run, state))),
    replaced_steps: run.replaced_steps.map((state) => stepView(state, "replaced")),
    setup: run.project?.setup ?? null,
    files_changed: [...new Set(run.landed_changes.flatMap(({ changed }) => changed.map(({ path }) => path)))],
    final_review: finalReviewOf(run) ?? null,
    requests: run.requests.map((request) => requestViewOf(run, request)),
    waits: sleepingSteps(run).flatMap(({ step, waited }) =>
      waited
        ? [
            {
              step_id: step.id,
              signal: step.wait?.signal ?? null,
              since: waited.since,
              until: waited.until ?? null,
            },
          ]
        : [],
    ),
    kept_signals: run.kept_signals,
    messages: run.messages,
    answers: run.answers,
    labels: run.labels,
    memory_used: memoryUsedBy(run),
    next_calls: nextStepCommands(run),
    usage: run.usage,
    usage_by_role: sumByRole([run.usage_by_role]),
    trace_id: run.trace.trace_id,
    trace_sampled: run.trace.sampled,
  };
}

/** The part of a view that says whether the run should be moving. It costs little, however many steps the run has. */
export function pendingWorkOf(run: Run): PendingWork {
  return {
    status: runStatusOf(run),
    queued: run.queued
      ? { cause: run.queued.cause, reason: run.queued.reason, since: run.queued.since }
      : null,
    due_at: dueTimeOf(run) ?? null,
    tasks: publishedTasks(run).map(({ kind, step_id }) => ({
      kind,
      role: ROLE_OF_TASK[kind],
      step_id: step_id ?? null,
      specialist:
        kind === "execute"
          ? specialistOf(stepOf(run, step_id).step)
          : kind === "setup"
            ? specialistForSetup(run)
            : null,
    })),
  };
}

const idIfLinkedBy = (link: ChainLink, other: Run["previous_run"]) =>
  other?.link === link ? other.run_id : null;

export function runSummaryOf(run: Run): RunSummary {
  const steps = run.steps.filter(({ item_ids }) => !item_ids);
  return {
    run_id: run.run_id,
    goal: excerpt(run.goal.goal, GOAL_EXCERPT),
    status: runStatusOf(run),
    blueprint: blueprintNameOf(run.goal),
    scope: run.goal.scope ?? null,
    priority: run.goal.priority ?? "normal",
    submitter: run.submitter ?? null,
    started_at: run.started_at,
    ended_at: run.ending?.at ?? null,
    steps_done: steps.filter(isAcceptedOrSkipped).length,
    steps_total: steps.length,
    open_requests: run.requests.length,
    cost_usd: run.usage.cost_usd,
  };
}

export function runStatusOf(run: Run): RunStatus {
  if (run.ending) return run.ending.status;
  if (publishedTasks(run).length > 0) return "running";
  // Until it is admitted, the run has work that needs no person, as a running one does.
  if (run.queued && !run.is_held_after_restore && !run.pending_stop) return "queued";
  if (run.requests.length + nextStepCommands(run).length > 0) return "waiting";
  return sleepingSteps(run).length > 0 && !run.pending_stop ? "sleeping" : "running";
}

export function nextStepCommands(run: Run): RunView["next_calls"] {
  if (
    !run.goal.stepped ||
    run.pending_stop ||
    run.ending ||
    run.pending_failure !== undefined ||
    needsPlan(run)
  )
    return [];
  return run.steps.flatMap((state): RunView["next_calls"] => {
    const { step, progress, is_execute_requested } = state;
    if (progress.status === "awaiting_verify_command") return [{ action: "verify", step_id: step.id }];
    const isReady = progress.status === "pending" && unfinishedDependencies(run, state).length === 0;
    return isReady && !is_execute_requested && !step.for_each && !step.wait && !isHeldForHarm(run)
      ? [{ action: "execute", step_id: step.id }]
      : [];
  });
}

function stepStatus(state: StepState, run: Run): StepStatus {
  const { status } = state.progress;
  const isAboutIt = ({ step_id }: { step_id?: string }) => step_id === state.step.id;
  if (status === "accepted" || status === "skipped") return status;
  if (run.ending) {
    if (state.attempts.length === 0 && status === "pending") return "not_run";
    return run.ending.status === "cancelled" ? "cancelled" : "failed";
  }
  if (run.requests.some(isAboutIt)) return "waiting";
  if (run.deferred_tasks.some(isAboutIt)) return "pending";
  if (status === "awaiting_verify_command") return "unverified";
  if (status === "sent_to_person_by_caller") return "waiting";
  if (status === "interrupted") return "pending";
  if (status === "checking_writes") return "executing";
  if (status === "exhausted" || status === "sent_to_person_by_critic") return "failed";
  // The step's request was withdrawn, because the plan is being revised or because the run is about to end.
  if (status === "task_faulted" || status === "awaiting_call_ruling")
    return run.pending_stop || run.pending_failure !== undefined ? "failed" : "pending";
  if (status !== "expanded") return status;

  const items = new Set(itemsOf(run, state).map((item) => stepStatus(item, run)));
  if (items.has("executing") || items.has("judging")) return "executing";
  return (["waiting", "unverified", "escalated"] as const).find((shared) => items.has(shared)) ?? "pending";
}

function stepView(state: StepState, status: StepStatus, items: StepState[] = []): StepView {
  const { step, revision, batch, progress, attempts } = state;
  const accepted = progress.status === "accepted" ? progress : undefined;
  return {
    id: step.id,
    description: step.description,
    depends_on: step.depends_on,
    specialist: specialistOf(step),
    done_when: step.done_when ?? null,
    criteria: step.criteria,
    writes: step.writes ?? null,
    then_plan: step.then_plan ?? false,
    wait: step.wait ?? null,
    estimated_time_ms: step.estimated_time_ms ?? null,
    revision,
    item_of: batch?.step_id ?? null,
    item: batch?.item ?? null,
    status,
    reason: "reason" in progress ? progress.reason : null,
    active_task: status === "executing" ? (attempts.at(-1)?.progress?.active_task ?? null) : null,
    attempts: attempts.filter(({ overtaken }) => !overtaken).length,
    accepted_by: accepted?.accepted_by ?? null,
    output: accepted?.output ?? null,
    history: attempts,
    usage_by_role: sumByRole([state, ...items].map(({ usage }) => usage)),
  };
}

function sumByRole(parts: UsageByRole[]): Record<Role, Usage> {
  const of = (role: Role) => parts.reduce((sum, part) => addUsage(sum, part[role] ?? {}), NO_USAGE);
  return { planner: of("planner"), executor: of("executor"), critic: of("critic") };
}

/**
 * Why a run cannot be retried. A run can be retried only once, because two retries would each make its remaining
 * writes.
 */
export function findRetryObstacle({ run_id, status, retried_as, continued_as }: RunView): string | undefined {
  if (continued_as) return `Run ${run_id} was continued as ${continued_as}. Follow or retry that one.`;
  if (retried_as) return `Run ${run_id} was already retried, as ${retried_as}. Follow or retry that one.`;
  if (status === "failed" || status === "cancelled") return undefined;
  return `Only a failed or cancelled run can be retried, and the status of ${run_id} is ${status}.`;
}
