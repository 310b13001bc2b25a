import type { Attempt } from "./attempt.ts";
import type { Ending } from "./events.ts";
import type { Json, JsonObject } from "./json.ts";
import type { FinalReview, Judge } from "./judgement.ts";
import type { Limits } from "./limits.ts";
import { DEFAULT_BLUEPRINT, type Role } from "./names.ts";
import type { Spec } from "./plan.ts";
import { findPriceProblems } from "./prices.ts";
import { type RequestView, requestViewOf } from "./request-view.ts";
import {
  dueTimeOf,
  type GivenAnswer,
  itemsOf,
  type Run,
  type StepState,
  specOf,
  type UsageByRole,
} from "./run.ts";
import { ROLE_OF, type TaskRef } from "./task.ts";
import { addUsage, NO_USAGE, type Usage } from "./usage.ts";

export type RunStatus = "running" | "waiting" | Ending["status"];

export type StepStatus =
  | "pending"
  | "executing"
  | "judging"
  | "waiting"
  | "escalated"
  | "accepted"
  | "skipped"
  | "failed"
  | "cancelled"
  | "not_run"
  | "replaced";

export interface StepView {
  id: string;
  description: string;
  depends_on: string[];
  /** 0 for a step that was kept from a retried run. */
  revision: number;
  /** The `for_each` step that made this one, and its item. */
  item_of: string | null;
  item: Json;
  status: StepStatus;
  reason: string | null;
  /** What a long attempt is doing now. */
  active_task: string | null;
  attempts: number;
  accepted_by: Judge | null;
  output: Json;
  history: Attempt[];
  /** For a `for_each` step, that of its items. */
  usage_by_role: Record<Role, Usage>;
}

/** A run as people and programs are shown it. Every front end uses these words. */
export interface RunView {
  run_id: string;
  goal: string;
  status: RunStatus;
  reason: string | null;
  output: JsonObject | null;
  started_at: string;
  ended_at: string | null;
  blueprint: string;
  limits: Limits;
  /** When a request expires or the deadline comes, whichever is first. */
  due_at: string | null;
  warnings: string[];
  retry_of: string | null;
  retried_as: string | null;
  revision: number;
  spec: Spec | null;
  steps: StepView[];
  replaced_steps: StepView[];
  /** The paths that accepted steps have changed in the workspace. */
  files_changed: string[];
  final_review: FinalReview | null;
  requests: RequestView[];
  answers: GivenAnswer[];
  /** The tasks that are queued or being worked on. */
  tasks: { kind: TaskRef["kind"]; role: Role; step_id: string | null }[];
  usage: Usage;
  usage_by_role: Record<Role, Usage>;
  trace_id: string;
}

export function viewOf(run: Run): RunView {
  const stuck = run.awaited.length === 0 && run.requests.length > 0;
  return {
    run_id: run.run_id,
    goal: run.goal.goal,
    status: run.ending?.status ?? (stuck ? "waiting" : "running"),
    reason: run.ending?.reason ?? null,
    output: run.ending?.output ?? null,
    started_at: run.started_at,
    ended_at: run.ending?.at ?? null,
    blueprint: run.goal.blueprint ?? DEFAULT_BLUEPRINT,
    limits: run.blueprint.limits,
    due_at: dueTimeOf(run) ?? null,
    warnings: run.refused ? [] : findPriceProblems(run.blueprint, run.prices),
    retry_of: run.retry_of ?? null,
    retried_as: run.retried?.run_id ?? null,
    revision: run.plans.length,
    spec: specOf(run) ?? null,
    steps: run.steps.map((state) => stepView(state, stepStatus(state, run), itemsOf(run, state))),
    replaced_steps: run.replaced.map((state) => stepView(state, "replaced")),
    files_changed: [...new Set(run.landed.flatMap(({ changed }) => changed.map(({ path }) => path)))],
    final_review: run.final_review ?? null,
    requests: run.requests.map((request) => requestViewOf(run, request)),
    answers: run.answers,
    tasks: run.awaited.map(({ kind, step_id }) => ({ kind, role: ROLE_OF[kind], step_id: step_id ?? null })),
    usage: run.usage,
    usage_by_role: sumByRole([run.usage_by_role]),
    trace_id: run.trace.trace_id,
  };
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
  if (status !== "expanded")
    return status === "exhausted" || status === "stalled" || status === "parked" ? "failed" : status;

  const items = new Set(itemsOf(run, state).map((item) => stepStatus(item, run)));
  if (items.has("executing") || items.has("judging")) return "executing";
  return (["waiting", "escalated"] as const).find((shared) => items.has(shared)) ?? "pending";
}

function stepView(state: StepState, status: StepStatus, items: StepState[] = []): StepView {
  const { step, revision, batch, progress, attempts } = state;
  const accepted = progress.status === "accepted" ? progress : undefined;
  return {
    id: step.id,
    description: step.description,
    depends_on: step.depends_on,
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
