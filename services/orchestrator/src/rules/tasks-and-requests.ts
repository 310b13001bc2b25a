import type { Budget, Choice, Request, RunEvent, TaskRef } from "@tercet/contracts";
import {
  buildBudget,
  hasPlanner,
  isHeldForHarm,
  isReplanningAfterHarm,
  type Run,
  type StepState,
  taskIdOf,
} from "@tercet/run";
import { taskNeedsModel } from "../tasks/task-turn.ts";
import { hasFreeSlot, judgesFinishedAttempt, nextAllowance } from "./budget.ts";

// Builders of the events that ask for something: a task for a role, or a request to a person.

/** A task that has no slot or no budget yet is deferred. */
export function issueTask(
  run: Run,
  { kind, attempt_id, resumption, step_id, ruling, must_end }: Omit<TaskRef, "task_id">,
): RunEvent {
  const named = { kind, attempt_id, resumption, step_id, ruling, must_end };
  const task = { ...named, task_id: taskIdOf(run.run_id, named) };
  const allowance = allowanceFor(run, task);
  return allowance ? { type: "task_issued", task: { ...task, allowance } } : { type: "task_deferred", task };
}

export function issueCritique(run: Run, { step, attempts }: StepState): RunEvent {
  const attempt_id = attempts.at(-1)?.id ?? "";
  return issueTask(run, { kind: "critique", step_id: step.id, attempt_id, resumption: 0 });
}

/** The same work again, on the same journal. */
export function resumeTask(run: Run, task: TaskRef): RunEvent {
  return issueTask(run, { ...task, resumption: task.resumption + 1 });
}

export function issueDeferred(run: Run): RunEvent[] {
  const task = run.deferred_tasks.find((deferred) => allowanceFor(run, deferred));
  return task ? [issueTask(run, task)] : [];
}

/** A run that is failing, or held for harm, does nothing more, but still has what it has done judged. */
function allowanceFor(run: Run, { kind, step_id }: Pick<TaskRef, "kind" | "step_id">): Budget | undefined {
  if (!judgesFinishedAttempt({ kind }) && (run.pending_failure !== undefined || isHeldForHarm(run)))
    return undefined;
  // Merge checks take turns, because each step that lands makes any other check out of date.
  if (kind === "merge_check" && run.awaited_tasks.some((task) => task.kind === kind)) return undefined;
  if (kind === "write_check" && isReplanningAfterHarm(run)) return undefined;
  if (kind === "execute" || taskNeedsModel(run, { kind, step_id })) return nextAllowance(run);
  return hasFreeSlot(run) ? buildBudget(() => 0) : undefined;
}

/** Setup, planning and the final review belong to no step. Each try has a journal of its own. */
export function issueRunLevelTask(run: Run, kind: "setup" | "plan" | "review"): RunEvent {
  const revision = run.plans.length;
  const prefix = { setup: "@setup:r0:", plan: `@plan:r${revision + 1}:`, review: `@final:r${revision}:` }[
    kind
  ];
  const tries = run.run_level_tasks.filter(({ attempt_id }) => attempt_id.startsWith(prefix)).length;
  return issueTask(run, { kind, attempt_id: `${prefix}a${tries + 1}`, resumption: 0 });
}

/** Ids count up, and are never used again. Raise one request, fold, then raise the next. */
export function raiseRequest(run: Run, request: Omit<Request, "id">): RunEvent {
  const choices = request.choices.filter((choice) => choice !== "replan" || hasPlanner(run.blueprint));
  return { type: "request_raised", request: { id: `q${run.requests_raised + 1}`, ...request, choices } };
}

export function reviewOf({ step, attempts }: StepState) {
  const acceptable: Choice[] = attempts.at(-1)?.result ? ["accept"] : [];
  // `retry` is not offered for a step whose list or time was unusable, since that would be the same again.
  const repeatable: Choice[] = step.for_each || step.wait ? [] : ["retry"];
  const choices: Choice[] = [...repeatable, "replan", ...acceptable, "skip", "fail"];
  return { kind: "review", step_id: step.id, choices } as const;
}

export function withdrawRequests(requests: Request[], reason: string): RunEvent[] {
  return requests.map(({ id }) => ({ type: "request_withdrawn", request_id: id, reason }));
}

export function isIdle(run: Run): boolean {
  return run.awaited_tasks.length === 0 && run.deferred_tasks.length === 0 && run.requests.length === 0;
}
