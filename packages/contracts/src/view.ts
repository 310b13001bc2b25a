import type { Limits } from "./blueprint.ts";
import type { Ending } from "./events.ts";
import type { Json, JsonObject } from "./json.ts";
import type { FinalReview, Judge } from "./judgement.ts";
import { DEFAULT_BLUEPRINT, type Role } from "./names.ts";
import type { Spec } from "./plan.ts";
import type { Request } from "./request.ts";
import { type Attempt, type Run, type StepState, specOf } from "./run.ts";
import { ROLE_OF, type TaskRef } from "./task.ts";
import type { Usage } from "./usage.ts";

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
  | "not_run"
  | "replaced";

export interface StepView {
  id: string;
  description: string;
  depends_on: string[];
  revision: number;
  status: StepStatus;
  reason: string | null;
  attempts: number;
  accepted_by: Judge | null;
  output: Json;
  history: Attempt[];
}

export type RequestView = Omit<Request, "task" | "step_id"> & { step_id: string | null };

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
  revision: number;
  spec: Spec | null;
  steps: StepView[];
  replaced_steps: StepView[];
  final_review: FinalReview | null;
  requests: RequestView[];
  /** The tasks that are queued or being worked on. */
  tasks: { kind: TaskRef["kind"]; role: Role; step_id: string | null }[];
  usage: Usage;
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
    revision: run.plans.length,
    spec: specOf(run) ?? null,
    steps: run.steps.map((state) => stepView(state, stepStatus(state, run))),
    replaced_steps: run.replaced.map((state) => stepView(state, "replaced")),
    final_review: run.final_review ?? null,
    requests: run.requests.map(({ task: _task, ...request }) => ({
      ...request,
      step_id: request.step_id ?? null,
    })),
    tasks: run.awaited.map(({ kind, step_id }) => ({ kind, role: ROLE_OF[kind], step_id: step_id ?? null })),
    usage: run.usage,
    trace_id: run.trace.trace_id,
  };
}

function stepStatus({ step, progress: { status }, attempts }: StepState, run: Run): StepStatus {
  if (status === "accepted" || status === "skipped") return status;
  if (run.ending) return attempts.length > 0 ? "failed" : "not_run";
  if (run.requests.some(({ step_id }) => step_id === step.id)) return "waiting";
  return status === "exhausted" || status === "stalled" || status === "parked" ? "failed" : status;
}

function stepView({ step, revision, progress, attempts }: StepState, status: StepStatus): StepView {
  const accepted = progress.status === "accepted" ? progress : undefined;
  return {
    id: step.id,
    description: step.description,
    depends_on: step.depends_on,
    revision,
    status,
    reason: "reason" in progress ? progress.reason : null,
    attempts: attempts.length,
    accepted_by: accepted?.accepted_by ?? null,
    output: accepted?.output ?? null,
    history: attempts,
  };
}
