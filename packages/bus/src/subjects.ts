import { type CommandKind, DEFAULT_SPECIALIST, type Role, type Service, type Task } from "@tercet/contracts";

/** Every subject, without its namespace.  */
export const subjects = {
  goals: "goals",
  command: (kind: CommandKind | "*", principal: string) => `commands.${kind}.${principal}`,
  planTasks: "tasks.plan",
  executeTasks: (specialist: string) => `tasks.execute.${specialist}`,
  critiqueTasks: "tasks.critique",
  reports: (role: Role | "*") => `reports.${role}`,
  events: (runId: string) => `events.${runId}`,
  journal: (runId: string, role: Role, attemptId: string) => `journal.${runId}.${role}.${attemptId}`,
  journalsOf: (runId: string) => `journal.${runId}.>`,
  stop: (runId: string) => `stop.${runId}`,
  due: (runId: string) => `due.${runId}`,
  request: (runId: string, requestId: string) => `requests.${runId}.${requestId}`,
  notices: (webhook: string) => `notices.${webhook}`,
  dead: (service: Service | "*") => `dead.${service}`,
  catalogue: (specialist: string) => `catalogue.${specialist}`,
  presence: (service: Service | "*", worker: string) => `presence.${service}.${worker}`,
};

export function queueOf(task: Task): string {
  if (task.kind === "plan") return subjects.planTasks;
  if (task.kind === "execute") return subjects.executeTasks(task.step.specialist ?? DEFAULT_SPECIALIST);
  return subjects.critiqueTasks;
}

/** The work queues that each service takes its work from. Webhook calls are owed, and are no backlog of work. */
export const QUEUES: Record<Service, string[]> = {
  orchestrator: [subjects.goals, subjects.command("*", "*"), subjects.reports("*")],
  planner: [subjects.planTasks],
  executor: [subjects.executeTasks(DEFAULT_SPECIALIST)],
  critic: [subjects.critiqueTasks],
};

/**
 * A subject's first token names its stream. Each role's tasks have a stream of their own, because the server
 * lets any consumer of a work queue acknowledge, and so remove, any message in it.
 */
export function streamOf(subject: string): string {
  return subject.split(".", isTask(subject) ? 2 : 1).join("_");
}

export const isTask = (subject: string) => subject.startsWith("tasks.");

export function lastToken(subject: string): string {
  return subject.slice(subject.lastIndexOf(".") + 1);
}
