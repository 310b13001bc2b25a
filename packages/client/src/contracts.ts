// What users may import. All of it stays supported, so it is far less than the services share.

export { ExactNumber } from "@tercet/base";
export type { RequestView, RunStatus, RunView, StepStatus, StepView } from "@tercet/contracts";
export {
  Answer,
  Cancel,
  Command,
  CommandReply,
  Criterion,
  FORMAT_VERSION,
  Goal,
  JournalEntry,
  LogEntry,
  Plan,
  Request,
  Result,
  ResultsQuery,
  RunEvent,
  RunResult,
  Signal,
  Step,
  Tell,
  Verdict,
} from "@tercet/contracts";
export { checkGoal } from "@tercet/run";
