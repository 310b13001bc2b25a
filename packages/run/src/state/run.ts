import type { Json } from "@tercet/base";
import type {
  Attempt,
  BatchItem,
  Blueprint,
  Clarification,
  Denial,
  Ending,
  Escalation,
  FinalReview,
  GivenAnswer,
  GivenLabel,
  Goal,
  IssuedTask,
  Judge,
  LandedChange,
  LinkedStep,
  PendingCall,
  Plan,
  PlanSource,
  Prices,
  RecalledMemory,
  Request,
  Role,
  RunTrace,
  ScheduleTick,
  TaskRef,
  Usage,
} from "@tercet/contracts";
import { deadlineOf } from "../budget/limits.ts";

export type UsageByRole = Partial<Record<Role, Usage>>;

export type StepProgress =
  | { status: "pending" | "executing" | "judging" | "expanded" | "awaiting_verify_command" }
  | { status: "escalated" | "exhausted" | "sent_to_person_by_caller" | "skipped"; reason: string }
  | { status: "task_faulted"; reason: string; task: TaskRef; writes_in_doubt: boolean }
  | ({ status: "awaiting_call_decision"; task: TaskRef } & PendingCall)
  | { status: "accepted"; output: Json; accepted_by: Judge };

export interface StepState {
  step: LinkedStep;
  /** The plan that brought this step, or 0 if a retried run did. */
  revision: number;
  /** Set on each step that a `for_each` made. */
  batch?: BatchItem;
  /** Set on a `for_each` step, once it has its list. */
  item_ids?: string[];
  progress: StepProgress;
  attempts: Attempt[];
  attempt_limit: number;
  /** In a stepped run: its caller has asked for the next attempt. */
  is_execute_requested?: boolean;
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
  recalled?: RecalledMemory;
  schedule?: ScheduleTick;
  refused?: boolean;
  started_at: string;
  retry_of?: string;
  retried?: { run_id: string; command_id: string };

  /** Revision n is `plans[n - 1]`. */
  plans: { plan: Plan; source: PlanSource; because: Escalation[] }[];
  /** The current plan's steps, after those kept from earlier plans. */
  steps: StepState[];
  /** Unfinished steps that a revision took the place of. */
  replaced_steps: StepState[];
  /** The accepted changes to the workspace, in order. */
  landed_changes: LandedChange[];
  /** Why the plan must be revised. While there is any, no step starts. */
  escalations: Escalation[];
  /** Until another is adopted. */
  denied_plan?: Plan;
  /** Of the current plan. */
  final_review?: FinalReview;

  /** Issued, and not yet reported. */
  awaited_tasks: IssuedTask[];
  /** Waiting for a parallel slot, or for budget that other tasks hold. */
  deferred_tasks: TaskRef[];
  /** Every planning and final review task so far. */
  run_level_tasks: TaskRef[];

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
  is_held_after_restore?: boolean;
  times_held_after_restore?: number;
  /** It may have written after that backup was taken, so each of its writes is in doubt before it is made. */
  may_have_lost_writes?: boolean;
  /** Why the run will fail, once the attempts in hand have been judged. */
  pending_failure?: string;
  /** How the run will end, once the roles have been told to stop and their journals have been read. */
  pending_stop?: { status: Ending["status"]; reason: string };
  ending?: Ending & { at: string };
}

/** Accepted or skipped: its dependants may start, and a revision keeps it. */
export function isAcceptedOrSkipped({ progress }: StepState): boolean {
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
export function stepOrItsItems(run: Run, state: StepState): StepState[] {
  return state.item_ids ? itemsOf(run, state) : [state];
}

/** The tasks that are queued or being worked on. */
export const publishedTasks = (run: Run): IssuedTask[] =>
  run.is_held_after_restore ? [] : run.awaited_tasks;

export function needsPlan(run: Run): boolean {
  return run.plans.length === 0 || run.escalations.length > 0;
}

/** The ids of the steps that it still waits for. */
export function unfinishedDependencies(run: Run, { step }: StepState): string[] {
  return step.depends_on.filter((id) => !isAcceptedOrSkipped(stepOf(run, id)));
}

export function memoryUsedBy({ recalled }: Run): string[] {
  return recalled ? [...recalled.playbooks, ...recalled.lessons].map(({ id }) => id) : [];
}

export function runDeadlineOf(run: Run): string | undefined {
  return deadlineOf(run.blueprint.limits, run.started_at);
}

/** When the clock alone will next change the run. */
export function dueTimeOf(run: Run): string | undefined {
  if (run.pending_stop || run.ending) return undefined;
  const times = [runDeadlineOf(run), ...run.requests.map(({ expires_at }) => expires_at)];
  return times.filter((time) => time !== undefined).sort()[0];
}

export function describeClosedRequest({ request_id, choice, principal, at }: GivenAnswer): string {
  if (choice === "expired") return `Request ${request_id} expired at ${at}.`;
  return `Request ${request_id} was already answered: ${principal} chose ${choice} at ${at}.`;
}

/** A review that takes the place of a replan is about every step that called for one. */
export function stepsThatRequestIsAbout({ steps }: Run, { cause, step_id }: Request): StepState[] {
  return steps.filter(({ step, progress }) =>
    cause === "replans" ? progress.status === "escalated" : step.id === step_id,
  );
}

export const isInherited = ({ run_id }: Attempt) => run_id !== undefined;
