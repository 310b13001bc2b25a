import { type CommandKind, DEFAULT_SPECIALIST, Name, type Role, type Service } from "@tercet/contracts";

/** The commands that a submitter may send about its own runs. */
export const SUBMITTER_COMMANDS = ["tell", "signal", "cancel"] as const;
export type SubmitterCommand = (typeof SUBMITTER_COMMANDS)[number];

/** Every subject, without its namespace.  */
export const subjects = {
  /** As a filter or a queue, it also stands for the goals of every submitter. */
  goals: "goals",
  goalsOf: (submitter: string) => `goals.${submitter}`,
  command: (kind: CommandKind | "*", principal: string) => `commands.${kind}.${principal}`,
  /** Where a submitter's command is stored. Its account's import renames it, which tells it from a client's command. */
  ownCommand: (kind: SubmitterCommand, submitter: string) => `commands.own_${kind}.${submitter}`,
  resultsQuery: (submitter: string) => `commands.results.${submitter}`,
  result: (submitter: string, runId: string) => `results.${submitter}.${runId}`,
  /** No stream holds replies. */
  reply: (submitter: string, commandId: string) => `replies.${submitter}.${commandId}`,
  triggerEvent: (action: "goal" | "signal" | "*", trigger: string) => `triggers.${action}.${trigger}`,
  planTasks: "tasks.plan",
  executeTasks: (specialist: string) => `tasks.execute.${specialist}`,
  critiqueTasks: "tasks.critique",
  lessonTasks: "tasks.lessons",
  reports: (role: Role | "*") => `reports.${role}`,
  /** No stream holds a report that is handed to one orchestrator. */
  handover: (role: Role | "*", orchestrator: string) => `handover.${role}.${orchestrator}`,
  events: (runId: string) => `events.${runId}`,
  journal: (runId: string, role: Role, attemptId: string) => `journal.${runId}.${role}.${attemptId}`,
  journalsOf: (runId: string) => `journal.${runId}.>`,
  claims: (hash: string) => `claims.${hash}`,
  stop: (runId: string) => `stop.${runId}`,
  due: (runId: string) => `due.${runId}`,
  request: (runId: string, requestId: string) => `requests.${runId}.${requestId}`,
  wait: (runId: string, waitId: string) => `waits.${runId}.${waitId}`,
  index: (state: string, blueprint: string, team: string, runId: string) =>
    `index.${state}.${blueprint}.${team}.${runId}`,
  /** A row that was stored before rows named their team. */
  teamlessIndex: (state: string, blueprint: string, runId: string) => `index.${state}.${blueprint}.${runId}`,
  erasure: (commandId: string) => `erasures.${commandId}`,
  /** Each begins with the sequence of the log entry that the marker was stored for, or after. */
  queued: (runId: string, mark: string) => `queued.${runId}.${mark}`,
  working: (runId: string, mark: string) => `working.${runId}.${mark}`,
  spending: (hash: string) => `spending.${hash}`,
  schedule: (name: string) => `schedules.${name}`,
  learning: (sender: "orchestrator" | "critic" | "*") => `learning.${sender}`,
  memory: (blueprint: string, scope: string, id: string) => `memory.${blueprint}.${scope}.${id}`,
  health: (tool: string) => `health.${tool}`,
  handling: (message: string, kind: string, name: string) => `handling.${message}.${kind}.${name}`,
  notices: (webhook: string) => `notices.${webhook}`,
  dead: (service: Service | "*") => `dead.${service}`,
  catalogue: (specialist: string) => `catalogue.${specialist}`,
  login: (hash: string) => `logins.${hash}`,
  presence: (service: Service | "*", worker: string) => `presence.${service}.${worker}`,
};

/** The work queues that each service takes its work from. */
export const QUEUES: Record<Service, string[]> = {
  orchestrator: [subjects.goals, subjects.command("*", "*"), subjects.reports("*")],
  planner: [subjects.planTasks],
  executor: [subjects.executeTasks(DEFAULT_SPECIALIST)],
  critic: [subjects.critiqueTasks],
};

/** Queues that no run waits for, and that do not count as backlog. */
export const BACKGROUND_QUEUES: Record<Service, string[]> = {
  orchestrator: [subjects.notices("*"), subjects.learning("*"), subjects.triggerEvent("*", "*")],
  planner: [],
  executor: [],
  critic: [subjects.lessonTasks],
};

/**
 * A subject's first token names its stream. Each role's tasks have a stream of their own, because the server
 * lets any consumer of a work queue acknowledge, and so remove, any message in it.
 */
export function streamOf(subject: string): string {
  return subject.split(".", isTaskSubject(subject) ? 2 : 1).join("_");
}

export const isTaskSubject = (subject: string) => subject.startsWith("tasks.");

export const isGoalSubject = (subject: string) => streamOf(subject) === subjects.goals;

/** Who published a goal, if it was published under a valid name. */
export function submitterOfGoal(subject: string): string | undefined {
  return isGoalSubject(subject) ? Name.safeParse(subject.slice(subjects.goalsOf("").length)).data : undefined;
}

/** Of a run's marker or journal. */
export const runIdIn = (subject: string) => subject.split(".")[1] ?? "";

export function lastToken(subject: string): string {
  return subject.slice(subject.lastIndexOf(".") + 1);
}

/** Every subject on which a command of this kind may be queued. */
export const queuesOfCommand = (kind: SubmitterCommand) => [
  subjects.command(kind, "*"),
  subjects.ownCommand(kind, "*"),
];
