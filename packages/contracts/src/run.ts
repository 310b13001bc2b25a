import type { Blueprint } from "./blueprint.ts";
import type { Ending, RunTrace } from "./events.ts";
import type { Goal } from "./goal.ts";
import type { Json } from "./json.ts";
import type { FinalReview, Judge, Result, Verdict } from "./judgement.ts";
import type { LinkedStep, Plan } from "./plan.ts";
import type { Request } from "./request.ts";
import type { Clarification, TaskRef } from "./task.ts";
import type { Parked, RecordedWrite } from "./tools.ts";
import type { Usage } from "./usage.ts";

export interface Attempt {
  id: string;
  number: number;
  started_at: string;
  ended_at?: string;
  result?: Result;
  verdict?: Verdict;
  writes: RecordedWrite[];
}

export type StepProgress =
  | { status: "pending" | "executing" | "judging" }
  | { status: "escalated" | "exhausted"; reason: string }
  | { status: "stalled"; reason: string; task: TaskRef; writes_in_doubt: boolean }
  | ({ status: "parked"; task: TaskRef } & Parked)
  | { status: "accepted"; output: Json; accepted_by: Judge }
  | { status: "skipped"; reason: string };

export interface StepState {
  step: LinkedStep;
  /** The plan that brought this step. */
  revision: number;
  progress: StepProgress;
  attempts: Attempt[];
  attempt_limit: number;
  /** What people wrote when they answered `retry`. */
  guidance: string[];
  /** When it was accepted, skipped or replaced, or the run ended. */
  ended_at?: string;
}

export interface Escalation {
  step_id?: string;
  reason: string;
  by_person: boolean;
}

/** A run's state: the fold of its log. Never changed in place. */
export interface Run {
  run_id: string;
  goal: Goal;
  goal_hash: string;
  goal_sequence: number;
  blueprint: Blueprint;
  trace: RunTrace;
  started_at: string;

  /** Revision n is `plans[n - 1]`. */
  plans: { plan: Plan; source: "goal" | "planner"; because: Escalation[] }[];
  /** The current plan's steps, after those kept from earlier plans. */
  steps: StepState[];
  /** Unfinished steps that a revision took the place of. */
  replaced: StepState[];
  /** Why the plan must be revised. While there is any, no step starts. */
  escalations: Escalation[];
  /** Of the current plan. */
  final_review?: FinalReview;

  /** Issued, and not yet reported. */
  awaited: TaskRef[];
  /** Every planning and final review task so far. */
  run_tasks: TaskRef[];

  /** The open ones. */
  requests: Request[];
  requests_raised: number;
  clarifications: Clarification[];
  /** Every command that was applied or refused, so that a second copy does nothing. */
  command_ids: string[];

  usage: Usage;
  /** Why the run will fail, once the attempts in hand have been judged. */
  failure?: string;
  ending?: Ending & { at: string };
}

/** Accepted or skipped: its dependants may start, and a revision keeps it. */
export function isSettled({ progress }: StepState): boolean {
  return progress.status === "accepted" || progress.status === "skipped";
}

export function stepOf(run: Run, id: string | undefined): StepState {
  const state = run.steps.find(({ step }) => step.id === id);
  if (!state) throw new Error(`Run ${run.run_id} has no step ${id}`);
  return state;
}

export function specOf(run: Run): Plan["spec"] {
  return run.plans.findLast(({ plan }) => plan.spec)?.plan.spec;
}
