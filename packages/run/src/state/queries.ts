import type { Attempt, GivenAnswer, IssuedTask, Plan, Request } from "@tercet/contracts";
import { deadlineOf } from "../budget/limits.ts";
import type { Run, StepState } from "./run.ts";

/** An accepted or skipped step lets the steps that depend on it start, and is kept when the plan is revised. */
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

const idSets = new WeakMap<string[], ReadonlySet<string>>();

/** A batch may have thousands of items, so the set is made once. */
export function itemIdsOf({ item_ids = [] }: StepState): ReadonlySet<string> {
  const ids = idSets.get(item_ids) ?? new Set(item_ids);
  if (item_ids.length > 0) idSets.set(item_ids, ids);
  return ids;
}

export function itemsOf(run: Run, state: StepState): StepState[] {
  if (!state.item_ids) return [];
  const ids = itemIdsOf(state);
  return run.steps.filter(({ step, batch }) => batch && ids.has(step.id));
}

/** Leaves out a batch's items when their `for_each` step is in the list too. */
export function withoutItems(steps: StepState[]): StepState[] {
  const batches = steps.filter(({ item_ids }) => item_ids).map(itemIdsOf);
  return steps.filter(({ step, batch }) => !batch || !batches.some((ids) => ids.has(step.id)));
}

/** The step itself, or a batch's items. */
export function stepOrItsItems(run: Run, state: StepState): StepState[] {
  return state.item_ids ? itemsOf(run, state) : [state];
}

/** The tasks that are queued or being worked on. */
export const publishedTasks = (run: Run): IssuedTask[] =>
  run.is_held_after_restore ? [] : run.awaited_tasks;

/** A run that only waits for a person, a time or its turn is not working. */
export const isWorking = (run: Run | undefined) =>
  run !== undefined && !run.ending && publishedTasks(run).length > 0;

export const isAwaitingSetup = ({ needs_setup, project }: Run) => Boolean(needs_setup) && !project;

export function needsPlan(run: Run): boolean {
  return run.plans.length === 0 || run.escalations.length > 0;
}

/** While a review of harm is open, no step starts and no waiting attempt goes on. */
export const isHeldForHarm = ({ requests }: Run) => requests.some(({ cause }) => cause === "harm");

/** A person has answered a review of harm with `replan`, so no attempt may start another write. */
export const isReplanningAfterHarm = ({ escalations }: Run) =>
  escalations.some(({ after_harm }) => after_harm);

/** The ids of the dependencies that a step still waits for. */
export function unfinishedDependencies(run: Run, { step }: StepState): string[] {
  return step.depends_on.filter((id) => !isAcceptedOrSkipped(stepOf(run, id)));
}

export function memoryUsedBy({ recalled }: Run): string[] {
  return recalled ? [...recalled.playbooks, ...recalled.lessons].map(({ id }) => id) : [];
}

export function runDeadlineOf(run: Run): string | undefined {
  return deadlineOf(run.blueprint.limits, run.started_at);
}

/** The steps that wait for a time or a signal. */
export const sleepingSteps = ({ steps, ending }: Run) =>
  ending ? [] : steps.filter(({ progress }) => progress.status === "sleeping");

/** While a plan is being made, its steps must stay as the planner was told that they are. */
export const mayEndWaits = (run: Run) => !needsPlan(run) && run.pending_failure === undefined;

/** No step starts, and no write is made, while a message is unread. */
export const unreadMessages = ({ messages }: Run) => messages.filter(({ is_read }) => !is_read);

/** The run's deadline, the expiry of an open request or the end of a wait, whichever comes first. */
export function dueTimeOf(run: Run): string | undefined {
  if (run.pending_stop || run.ending) return undefined;
  const waits = mayEndWaits(run) && run.waits_started > 0 ? sleepingSteps(run) : [];
  let first = runDeadlineOf(run);
  // This runs twice for every decision, and a batch may have hundreds of open requests.
  for (const { expires_at } of run.requests) first = earlierOf(first, expires_at);
  return waits.reduce((time, { waited }) => earlierOf(time, waited?.until), first);
}

const earlierOf = (one: string | undefined, other: string | undefined) =>
  one === undefined || (other !== undefined && other < one) ? other : one;

/** A person would not let a call be made, or go on. */
export const isRefusal = ({ choice }: GivenAnswer) => ["deny", "decline", "cancel"].includes(choice);

export function describeClosedRequest({ request_id, choice, principal, at }: GivenAnswer): string {
  if (choice === "expired") return `Request ${request_id} expired at ${at}.`;
  return `Request ${request_id} was already answered: ${principal} chose ${choice} at ${at}.`;
}

/**
 * A request is about one step, except for a review that is raised because the plan cannot be revised. That review is
 * about every escalated step.
 */
export function stepsThatRequestIsAbout({ steps }: Run, { cause, step_id }: Request): StepState[] {
  return steps.filter(({ step, progress }) =>
    cause === "replans" ? progress.status === "escalated" : step.id === step_id,
  );
}

/** Only an attempt that was inherited from a retried run records the id of its run. */
export const isInherited = ({ run_id }: Attempt) => run_id !== undefined;

/** What an attempt did to the files, whether or not it got as far as a result. */
export const fileChangesOf = ({ result, checkpoint }: Attempt) => result?.files ?? checkpoint;

/** A step of an earlier answer no longer counts towards the run's outcome, once the run has a step of its own. */
export const isSuperseded = ({ steps }: Run, state: StepState) =>
  Boolean(state.is_of_earlier_answer) && !steps.at(-1)?.is_of_earlier_answer;

/** The id of the replaced step whose file changes a step starts with. */
export const sourceOfChanges = ({ step, keeps_own_changes }: StepState) =>
  keeps_own_changes ? step.id : step.keeps_changes_of;
