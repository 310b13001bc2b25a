import type { Attempt } from "./attempt.ts";
import type { Blueprint } from "./blueprint.ts";
import type { Batch, Denial, Ending, Escalation, PlanSource, RunTrace } from "./events.ts";
import type { Goal } from "./goal.ts";
import type { Json } from "./json.ts";
import type { FinalReview, Judge } from "./judgement.ts";
import type { GivenLabel } from "./labels.ts";
import { deadlineOf } from "./limits.ts";
import type { Recalled } from "./memory.ts";
import type { Role } from "./names.ts";
import type { LinkedStep, Plan } from "./plan.ts";
import type { Prices } from "./prices.ts";
import type { GivenAnswer, Request } from "./request.ts";
import type { Occasion } from "./schedule.ts";
import type { Clarification, IssuedTask, TaskRef } from "./task.ts";
import type { Parked } from "./tools.ts";
import type { Usage } from "./usage.ts";
import type { Landing } from "./workspace.ts";

export type UsageByRole = Partial<Record<Role, Usage>>;

export type StepProgress =
  | { status: "pending" | "executing" | "judging" | "expanded" | "held" }
  | { status: "escalated" | "exhausted" | "referred" | "skipped"; reason: string }
  | { status: "stalled"; reason: string; task: TaskRef; writes_in_doubt: boolean }
  | ({ status: "parked"; task: TaskRef } & Parked)
  | { status: "accepted"; output: Json; accepted_by: Judge };

export interface StepState {
  step: LinkedStep;
  /** The plan that brought this step, or 0 if a retried run did. */
  revision: number;
  /** Set on each step that a `for_each` made. */
  batch?: Batch;
  /** Set on a `for_each` step, once it has its list. */
  item_ids?: string[];
  progress: StepProgress;
  attempts: Attempt[];
  attempt_limit: number;
  /** In a stepped run: its caller has asked for the next attempt. */
  is_called?: boolean;
  /** What people wrote when they answered `retry`, and the calls that they denied. */
  guidance: string[];
  usage: UsageByRole;
  /** When it was accepted, skipped or replaced, or the run ended. */
  ended_at?: string;
}

export type OpenRequest = Request & { raised_at: string; expires_at?: string };

/** A run's state: the fold of its log. Never changed in place. */
export interface Run {
  run_id: string;
  goal: Goal;
  goal_hash: string;
  goal_sequence: number;
  blueprint: Blueprint;
  prices: Prices;
  trace: RunTrace;
  date?: string;
  recalled?: Recalled;
  schedule?: Occasion;
  refused?: boolean;
  started_at: string;
  retry_of?: string;
  retried?: { run_id: string; command_id: string };

  /** Revision n is `plans[n - 1]`. */
  plans: { plan: Plan; source: PlanSource; because: Escalation[] }[];
  /** The current plan's steps, after those kept from earlier plans. */
  steps: StepState[];
  /** Unfinished steps that a revision took the place of. */
  replaced: StepState[];
  /** The accepted changes to the workspace, in order. */
  landed: Landing[];
  /** Why the plan must be revised. While there is any, no step starts. */
  escalations: Escalation[];
  /** Until another is adopted. */
  denied_plan?: Plan;
  /** Of the current plan. */
  final_review?: FinalReview;

  /** Issued, and not yet reported. */
  awaited: IssuedTask[];
  /** Waiting for a parallel slot, or for budget that other tasks hold. */
  deferred: TaskRef[];
  /** Every planning and final review task so far. */
  run_tasks: TaskRef[];

  /** The open ones. */
  requests: OpenRequest[];
  answers: GivenAnswer[];
  /** Those of retried runs too. */
  denials: Denial[];
  requests_raised: number;
  clarifications: Clarification[];
  /** The last one for each verdict that has any. */
  labels: GivenLabel[];
  /** Every command that was applied or refused, so that a second copy does nothing. */
  command_ids: string[];

  usage: Usage;
  usage_by_role: UsageByRole;
  /** It was restored from a backup, and none of its tasks is published until a person releases it. */
  is_held?: boolean;
  times_held?: number;
  /** It may have written after that backup was taken, so each of its writes is in doubt before it is made. */
  may_have_lost_writes?: boolean;
  /** Why the run will fail, once the attempts in hand have been judged. */
  failure?: string;
  /** How the run will end, once the roles have been told to stop and their journals have been read. */
  stop?: { status: Ending["status"]; reason: string };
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

export function itemsOf(run: Run, { item_ids }: StepState): StepState[] {
  if (!item_ids) return [];
  const ids = new Set(item_ids);
  return run.steps.filter(({ step }) => ids.has(step.id));
}

/** The steps as plans name them: without the items that a `for_each` step among them stands for. */
export function withoutItems(steps: StepState[]): StepState[] {
  const itemIds = new Set(steps.flatMap(({ item_ids = [] }) => item_ids));
  return steps.filter(({ step }) => !itemIds.has(step.id));
}

/** The step itself, or a batch's items. */
export function partsOf(run: Run, state: StepState): StepState[] {
  return state.item_ids ? itemsOf(run, state) : [state];
}

/** The tasks that are queued or being worked on. */
export const publishedTasks = (run: Run): IssuedTask[] => (run.is_held ? [] : run.awaited);

export function needsPlan(run: Run): boolean {
  return run.plans.length === 0 || run.escalations.length > 0;
}

/** The ids of the steps that it still waits for. */
export function unsettledDependencies(run: Run, { step }: StepState): string[] {
  return step.depends_on.filter((id) => !isSettled(stepOf(run, id)));
}

export function memoryUsedBy({ recalled }: Run): string[] {
  return recalled ? [...recalled.playbooks, ...recalled.lessons].map(({ id }) => id) : [];
}

export function deadlineFor(run: Run): string | undefined {
  return deadlineOf(run.blueprint.limits, run.started_at);
}

/** When the clock alone will next change the run. */
export function dueTimeOf(run: Run): string | undefined {
  if (run.stop || run.ending) return undefined;
  const times = [deadlineFor(run), ...run.requests.map(({ expires_at }) => expires_at)];
  return times.filter((time) => time !== undefined).sort()[0];
}

export function describeAnswer({ request_id, choice, principal, at }: GivenAnswer): string {
  if (choice === "expired") return `Request ${request_id} expired at ${at}.`;
  return `Request ${request_id} was already answered: ${principal} chose ${choice} at ${at}.`;
}

/** A review that takes the place of a replan is about every step that called for one. */
export function stepsConcerned({ steps }: Run, { cause, step_id }: Request): StepState[] {
  return steps.filter(({ step, progress }) =>
    cause === "replans" ? progress.status === "escalated" : step.id === step_id,
  );
}
