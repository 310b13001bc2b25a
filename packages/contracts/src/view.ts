import { blueprintNameOf } from "./goal.ts";
import type { Role } from "./names.ts";
import { specialistOf } from "./plan.ts";
import { findPriceProblems } from "./prices.ts";
import { requestViewOf } from "./request-view.ts";
import {
  dueTimeOf,
  isSettled,
  itemsOf,
  memoryUsedBy,
  needsPlan,
  publishedTasks,
  type Run,
  type StepState,
  specOf,
  stepOf,
  type UsageByRole,
  unsettledDependencies,
} from "./run.ts";
import type { RunStatus, RunSummary, RunView, StepStatus, StepView } from "./run-view.ts";
import { ROLE_OF } from "./task.ts";
import { excerpt } from "./text.ts";
import { addUsage, NO_USAGE, type Usage } from "./usage.ts";

const GOAL_EXCERPT = 200;

export function viewOf(run: Run): RunView {
  return {
    run_id: run.run_id,
    goal: run.goal.goal,
    status: statusOf(run),
    reason: run.ending?.reason ?? null,
    output: run.ending?.output ?? null,
    started_at: run.started_at,
    ended_at: run.ending?.at ?? null,
    blueprint: blueprintNameOf(run.goal),
    scope: run.goal.scope ?? null,
    schedule: run.schedule ?? null,
    limits: run.blueprint.limits,
    due_at: dueTimeOf(run) ?? null,
    warnings: run.refused ? [] : findPriceProblems(run.blueprint, run.prices),
    retry_of: run.retry_of ?? null,
    retried_as: run.retried?.run_id ?? null,
    revision: run.plans.length,
    revisions: run.plans.map(({ source, because }) => ({ source, because })),
    spec: specOf(run) ?? null,
    steps: run.steps.map((state) => stepView(state, stepStatus(state, run), itemsOf(run, state))),
    replaced_steps: run.replaced.map((state) => stepView(state, "replaced")),
    files_changed: [...new Set(run.landed.flatMap(({ changed }) => changed.map(({ path }) => path)))],
    final_review: run.final_review ?? null,
    requests: run.requests.map((request) => requestViewOf(run, request)),
    answers: run.answers,
    labels: run.labels,
    memory_used: memoryUsedBy(run),
    tasks: publishedTasks(run).map(({ kind, step_id }) => ({
      kind,
      role: ROLE_OF[kind],
      step_id: step_id ?? null,
      specialist: kind === "execute" ? specialistOf(stepOf(run, step_id).step) : null,
    })),
    next_calls: nextCalls(run),
    usage: run.usage,
    usage_by_role: sumByRole([run.usage_by_role]),
    trace_id: run.trace.trace_id,
  };
}

export function summaryOf(run: Run): RunSummary {
  const steps = run.steps.filter(({ item_ids }) => !item_ids);
  return {
    run_id: run.run_id,
    goal: excerpt(run.goal.goal, GOAL_EXCERPT),
    status: statusOf(run),
    blueprint: blueprintNameOf(run.goal),
    started_at: run.started_at,
    ended_at: run.ending?.at ?? null,
    steps_done: steps.filter(isSettled).length,
    steps_total: steps.length,
    open_requests: run.requests.length,
    cost_usd: run.usage.cost_usd,
  };
}

export function statusOf(run: Run): RunStatus {
  if (run.ending) return run.ending.status;
  const isStuck = publishedTasks(run).length === 0 && run.requests.length + nextCalls(run).length > 0;
  return isStuck ? "waiting" : "running";
}

function nextCalls(run: Run): RunView["next_calls"] {
  if (!run.goal.stepped || run.stop || run.ending || run.failure !== undefined || needsPlan(run)) return [];
  return run.steps.flatMap((state): RunView["next_calls"] => {
    const { step, progress, is_called } = state;
    if (progress.status === "held") return [{ action: "verify", step_id: step.id }];
    const isReady = progress.status === "pending" && unsettledDependencies(run, state).length === 0;
    return isReady && !is_called && !step.for_each ? [{ action: "execute", step_id: step.id }] : [];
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
  if (run.deferred.some(isAboutIt)) return "pending";
  if (status === "held") return "unverified";
  if (status === "referred") return "waiting";
  if (status !== "expanded")
    return status === "exhausted" || status === "stalled" || status === "parked" ? "failed" : status;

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

/** A run is retried once. Two runs that each carried it on would each make its remaining writes. */
export function findRetryObstacle({ run_id, status, retried_as }: RunView): string | undefined {
  if (retried_as) return `Run ${run_id} was already retried, as ${retried_as}. Follow or retry that one.`;
  if (status === "failed" || status === "cancelled") return undefined;
  return `Only a failed or cancelled run can be retried, and the status of ${run_id} is ${status}.`;
}
