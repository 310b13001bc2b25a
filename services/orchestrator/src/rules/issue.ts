import { type Request, type Run, type RunEvent, type TaskRef, taskIdOf } from "@tercet/contracts";

/** The events that ask for something: a task of a role, or an answer of a person. */

export function issueTask(run: Run, task: Omit<TaskRef, "task_id">): RunEvent {
  return { type: "task_issued", task: { ...task, task_id: taskIdOf(run.run_id, task) } };
}

/** Planning and the final review belong to no step. Each try has a journal of its own. */
export function issueRunTask(run: Run, kind: "plan" | "review"): RunEvent {
  const prefix = kind === "plan" ? `@plan:r${run.plans.length + 1}:` : `@final:r${run.plans.length}:`;
  const tries = run.run_tasks.filter(({ attempt_id }) => attempt_id.startsWith(prefix)).length;
  return issueTask(run, { kind, attempt_id: `${prefix}a${tries + 1}`, resumption: 0 });
}

/** Ids count up, and are never used again. Raise one request, fold, then raise the next. */
export function raise(run: Run, request: Omit<Request, "id">): RunEvent {
  return { type: "request_raised", request: { id: `q${run.requests_raised + 1}`, ...request } };
}

export function withdraw(requests: Request[], reason: string): RunEvent[] {
  return requests.map(({ id }) => ({ type: "request_withdrawn", request_id: id, reason }));
}

export function isIdle(run: Run): boolean {
  return run.awaited.length === 0 && run.requests.length === 0;
}
