import { type CommandKind, DEFAULT_SPECIALIST, type Role, type Service, type Task } from "@tercet/contracts";

/** Every subject, without its namespace. A subject's first token names its stream. */
export const subjects = {
  goals: "goals",
  command: (kind: CommandKind | "*", principal: string) => `commands.${kind}.${principal}`,
  planTasks: "tasks.plan",
  executeTasks: (specialist: string) => `tasks.execute.${specialist}`,
  critiqueTasks: "tasks.critique",
  allTasks: "tasks.>",
  reports: (role: Role | "*") => `reports.${role}`,
  events: (runId: string) => `events.${runId}`,
  journal: (runId: string, role: Role, attemptId: string) => `journal.${runId}.${role}.${attemptId}`,
  journalsOf: (runId: string) => `journal.${runId}.>`,
  stop: (runId: string) => `stop.${runId}`,
  waiting: (runId: string) => `waiting.${runId}`,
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

export function streamOf(subject: string): string {
  return subject.split(".", 1)[0] ?? subject;
}

export function lastToken(subject: string): string {
  return subject.slice(subject.lastIndexOf(".") + 1);
}
