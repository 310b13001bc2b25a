export { Blueprint, ExecutorSettings, ModelChoice } from "./blueprints/blueprint.ts";
export { GuardrailHalt, Guardrails, LoopPattern } from "./blueprints/guardrails.ts";
export { Price, Prices, Rates } from "./blueprints/prices.ts";
export { Rubric, Score } from "./blueprints/rubric.ts";
export { StepPolicy, ToolPolicy } from "./blueprints/tool-policy.ts";
export { FORMAT_VERSION, NEWEST_FORMAT_VERSION } from "./format.ts";
export { DERIVED_ID_PREFIX, Goal, type GoalInput, MAX_GOAL_BYTES, Priority, Scope } from "./goals/goal.ts";
export { Budget, COST_LIMIT_ADVICE, Limits } from "./goals/limits.ts";
export {
  Criterion,
  LinkedStep,
  MAX_ITEMS,
  MAX_STEPS,
  MAX_STEPS_AND_ITEMS,
  Plan,
  Step,
} from "./goals/plan.ts";
export {
  InstructionFile,
  Program,
  Project,
  ProjectScript,
  SetupChoice,
  SetupOutcome,
  SetupResult,
} from "./goals/project.ts";
export { Wait } from "./goals/wait.ts";
export {
  BROWSER_TOOL_PREFIX,
  FileChange,
  LandedChange,
  MAX_WORKSPACE,
  normalizeWorkspacePath,
  OUTPUT_TOOL,
  Pins,
  SetupCommand,
  SHELL_TOOL,
  SnapshotId,
  START_TOOL,
  STOP_TOOL,
  StepWorkspace,
  UNPIN_TOOL,
  UnpinArguments,
  WORKSPACE_ROOT,
  WORKSPACE_SERVER,
  WorkspaceAccess,
  WorkspaceChanges,
  WorkspaceFiles,
  WorkspacePath,
  WorkspaceSetup,
} from "./goals/workspace.ts";
export { AccessRule, ScopePattern } from "./records/access.ts";
export { EraseCommand, Erasure } from "./records/erasure.ts";
export {
  CorrectedRejection,
  HealthSample,
  LearningMessage,
  MAX_LESSON_LENGTH,
  MemoryEntry,
  RecalledMemory,
} from "./records/memory.ts";
export {
  DeadLetter,
  DueTime,
  HandlingNote,
  Presence,
  StopMarker,
  WebhookNotice,
} from "./records/operations.ts";
export { QueuedMarker, QueueReason, RunLine, Spending } from "./records/queueing.ts";
export { CommandReply, ResultsQuery, RunResult } from "./records/results.ts";
export { CronTiming, Firing, ScheduleRecord, ScheduleSettings, ScheduleTick } from "./records/schedule.ts";
export { ToolLogin } from "./records/tool-login.ts";
export { TriggerEvent } from "./records/trigger-event.ts";
export { Attempt } from "./runs/attempt.ts";
export {
  Answer,
  Cancel,
  Command,
  type CommandKind,
  FireCommand,
  LabelCommand,
  MAX_MESSAGE_LENGTH,
  MAX_SIGNAL_BYTES,
  Retry,
  Signal,
  StepCommand,
  Tell,
  TickCommand,
} from "./runs/commands.ts";
export {
  BatchItem,
  Denial,
  EndedRunSpan,
  Ending,
  Escalation,
  type EventOf,
  LogEntry,
  PlanSource,
  RunEvent,
  RunTrace,
} from "./runs/events.ts";
export { FINAL_REVIEW_ID, GivenLabel } from "./runs/labels.ts";
export { KeptSignal, Message } from "./runs/messages.ts";
export { Recording } from "./runs/recording.ts";
export { Choice, GivenAnswer, Request } from "./runs/request.ts";
export { Compaction, CompactionSummary } from "./tasks/compaction.ts";
export {
  type AboutRun,
  CriticTask,
  CritiqueTask,
  LessonTask,
  MergeCheckTask,
  ReviewTask,
  WriteCheckTask,
} from "./tasks/critic-tasks.ts";
export { ExecuteTask, ExecutorTask, SetupTask } from "./tasks/executor-tasks.ts";
export {
  type AnswerToServer,
  type BrokenModelCall,
  Confirmation,
  FailedTry,
  Image,
  JournalEntry,
  JournalPage,
  type ModelCallEnding,
  type ModelCallSpending,
  type Prompt,
  PromptHead,
  SecretPlace,
  type ServerQuestions,
  StoredPrompt,
  type TaskClaim,
  ToolCall,
  ToolResult,
  type Turn,
} from "./tasks/journal.ts";
export {
  CriterionResult,
  FinalReview,
  Judge,
  MergeResult,
  Result,
  Verdict,
  WriteCheck,
  WriteVerdict,
} from "./tasks/judgement.ts";
export { PlanTask } from "./tasks/plan-task.ts";
export { Report, TaskOutcome } from "./tasks/report.ts";
export type { Task } from "./tasks/task.ts";
export { Clarification, TaskLimits } from "./tasks/task-fields.ts";
export { AttemptId, IssuedTask, TaskRef } from "./tasks/task-ref.ts";
export { Approval, ApprovalConditions, Condition, FixedApproval } from "./tools/approval.ts";
export { Elicitation, ElicitationChoice, QuestionRound } from "./tools/elicitation.ts";
export { ToolTally } from "./tools/tool-tally.ts";
export {
  CALL_FOUND_TOOL,
  CallRuling,
  Catalogue,
  DownServer,
  Effect,
  EXECUTOR_TOOLS,
  FailedEdit,
  FIND_TOOLS_TOOL,
  MAX_TOOL_NAME_LENGTH,
  PendingCall,
  READ_MORE_TOOL,
  Tool,
  ToolDefinition,
  ToolUse,
} from "./tools/tools.ts";
export {
  Confirm,
  compileValueTest,
  DECLARED_RULES_KEY,
  DeclaredRules,
  META_KEYS,
  ValueTest,
  WriteRules,
} from "./tools/write-rules.ts";
export {
  ClaimedWrite,
  EarlierWrite,
  RecordedWrite,
  ShownWrite,
  Write,
  WriteClaim,
  WriteReply,
} from "./tools/writes.ts";
export { Duration, Milliseconds } from "./values/duration.ts";
export {
  DEFAULT_BLUEPRINT,
  DEFAULT_SPECIALIST,
  Name,
  Role,
  Service,
  Text,
  Timestamp,
} from "./values/names.ts";
export { Pointer } from "./values/pointer.ts";
export { MAX_INLINE_OUTPUT_BYTES, StoredOutput } from "./values/stored-output.ts";
export { Usage } from "./values/usage.ts";
export { CallSummary, RunActivity, TaskActivity, TaskProgress } from "./views/activity.ts";
export { FileDiff } from "./views/file-diff.ts";
export { AttemptSummary, ChoiceEffect, InboxItem, RequestView } from "./views/request-view.ts";
export {
  IndexRow,
  RunStatus,
  RunSummary,
  RunView,
  StepStatus,
  StepView,
  WaitView,
} from "./views/run-view.ts";
export { RequestRaisedPayload, RunEndedPayload } from "./views/webhook-payloads.ts";
