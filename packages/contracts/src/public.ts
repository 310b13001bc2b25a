// What users may import. All of it stays supported, so it is far less than the services share.

export { Answer, Cancel, Command } from "./commands.ts";
export { LogEntry, RunEvent } from "./events.ts";
export { ExactNumber } from "./exact-json.ts";
export { checkGoal, Goal } from "./goal.ts";
export { JournalEntry } from "./journal.ts";
export { Result, Verdict } from "./judgement.ts";
export { FORMAT_VERSION } from "./operations.ts";
export { Criterion, Plan, Step } from "./plan.ts";
export { Request } from "./request.ts";
export type { RequestView } from "./request-view.ts";
export type { RunStatus, RunView, StepStatus, StepView } from "./run-view.ts";
