export { givenPlanOf, isGoalOnlyStep, specialistForSetup, stepPolicyOf } from "./blueprints/given-plan.ts";
export {
  blueprintNameOf,
  describeModel,
  distinctModels,
  executorSettingsOf,
  hasPlanner,
  modelChoiceOf,
  modelForLastAttempt,
  modelForSummary,
  modelsOf,
  providerOf,
  specialistsOf,
  toolPolicyOf,
  withLowEffort,
} from "./blueprints/roles.ts";
export { serverInstructionsOf } from "./blueprints/server-instructions.ts";
export {
  availableTools,
  changesWhatRuns,
  findDownServers,
  isAllowedByWrites,
  isBackgroundTool,
  isBrowserTool,
  isToolAvailable,
  isToolListed,
  isWorkspaceTool,
  matchesTool,
  mayChangeFiles,
  type ToolAccess,
} from "./blueprints/tool-access.ts";
export { budgetOf, buildBudget, findExhaustedBudget, remainingBudget } from "./budget/budget.ts";
export { lowerLimits } from "./budget/limits.ts";
export { findPriceProblems, priceOf, pricesUsedBy } from "./budget/prices.ts";
export { addUsage, NO_USAGE } from "./budget/usage.ts";
export { foldEntry, previewEvents } from "./fold/fold.ts";
export { foldLog, LogFolder } from "./fold/log-folder.ts";
export { type AdmissionPolicy, type AdmittedGoal, admitGoal } from "./goals/admit-goal.ts";
export { checkGoal, findGoalSizeProblem } from "./goals/check-goal.ts";
export { findSignalDataProblem } from "./goals/check-signal.ts";
export { decodeGoal } from "./goals/decode-goal.ts";
export { derivedRunId, runIdOfGoalMessage } from "./goals/run-ids.ts";
export { hasAllWords, type Searchable, searchWordsIn } from "./goals/search.ts";
export {
  callsIn,
  hasLastingEffect,
  notesOnResult,
  type RecordedCall,
  resultText,
  tallyCalls,
  withCallsBesideReplies,
} from "./journal/calls.ts";
export { changesSoFarIn, checkpointsIn, secretNamesIn, secretPlacesIn } from "./journal/files.ts";
export { type CallOfTask, JournalProgress } from "./journal/progress.ts";
export { firstMessageOf, toolDefinitionsIn } from "./journal/prompts.ts";
export {
  type AskedRound,
  countLostTries,
  findReusableAnswer,
  findUnansweredRound,
  isSameElicitation,
} from "./journal/questions.ts";
export { testableValuesOf, withStructuredContent } from "./journal/structured-content.ts";
export { sumTallies } from "./journal/tool-tallies.ts";
export { entriesOfTask, usageIn, withoutReplacedProgress } from "./journal/usage.ts";
export { findWriteCheckEnding, findWriteCheckOf, isSameCall } from "./journal/write-checks.ts";
export { confirmingCall } from "./ledger/confirm.ts";
export { decideWrite, type WriteDecision, type WriteQuestion } from "./ledger/decide-write.ts";
export { describeWriteQuestion, writesToShow } from "./ledger/describe-question.ts";
export { claimsNeededFor, identityOf, type NeededClaim, type ProposedCall } from "./ledger/identity.ts";
export { isInDoubt, replyOf, writeOf, writesIn } from "./ledger/journal-writes.ts";
export type { KnownWrite } from "./ledger/known-writes.ts";
export { distinctWrites, ledgerFor, type RunWrite, writesOfRun } from "./ledger/run-writes.ts";
export { findPlanProblems } from "./plans/check-plan.ts";
export { findChecksProblems, findOutputProblems, findStepProblems } from "./plans/check-step.ts";
export {
  checksOf,
  isFileCriterion,
  mergeCriteria,
  readsToolCalls,
  searchesToolResults,
} from "./plans/criteria.ts";
export { failedCriterionTypesOf } from "./plans/failed-criteria.ts";
export { finalStepsOf, withLastStepCriteria } from "./plans/last-step.ts";
export { outputSchemasOf, resultCriteriaOf, resultFrom } from "./plans/result.ts";
export { findListProblem, linkSteps, needsModel, needsWorkspace, specialistOf } from "./plans/steps.ts";
export { findValueMismatch } from "./plans/value-tests.ts";
export {
  findAccessProblem,
  mayAccess,
  mayUseScope,
  type Ownership,
  ownershipOf,
  type Principal,
  principalNamed,
} from "./sharing/access.ts";
export {
  groupOfNeed,
  isModelNeed,
  type Need,
  NO_NEED,
  needOfModel,
  needOfTool,
  type TaskTurn,
} from "./sharing/needs.ts";
export { isWithinScope, matchesScope, teamOf } from "./sharing/scopes.ts";
export { type Contender, ScopeCounts, TurnOrder } from "./sharing/turn-order.ts";
export { isContinuation, isSetback, plansTheRest } from "./state/continuations.ts";
export { finalReviewOf, findAttemptCoveringGoal } from "./state/final-review.ts";
export {
  failedMechanicalCheck,
  hasWrongAcceptance,
  isVerifiedSuccess,
  labelOn,
  ownAttempts,
} from "./state/labels.ts";
export { acceptedFiles, findConflictingPaths, workspaceAccessOf } from "./state/landing.ts";
export { isLargeBatch, isNarrowed, isUnstarted, narrowed, needsAllItems } from "./state/large-batches.ts";
export {
  commandsForMergedFiles,
  criteriaOfLastAttempt,
  parallelCommandsFor,
  stepsLandedDuring,
} from "./state/merge-checks.ts";
export {
  describeClosedRequest,
  dueTimeOf,
  fileChangesOf,
  isAcceptedOrSkipped,
  isAwaitingSetup,
  isHeldForHarm,
  isInherited,
  isRefusal,
  isReplanningAfterHarm,
  isSuperseded,
  isWorking,
  itemsOf,
  mayEndWaits,
  memoryUsedBy,
  needsPlan,
  publishedTasks,
  runDeadlineOf,
  sleepingSteps,
  sourceOfChanges,
  specOf,
  stepOf,
  stepOrItsItems,
  unfinishedDependencies,
  unreadMessages,
  withoutItems,
} from "./state/queries.ts";
export {
  countReplans,
  isReplanDue,
  mayCarryOn,
  policyForNextPlan,
  wasPlannedFrom,
} from "./state/revisions.ts";
export type { ChainLink, OpenRequest, Run, StepProgress, StepState } from "./state/run.ts";
export {
  isStoredOutput,
  keyOfOutput,
  parseIfJsonText,
  partAt,
  storedOutputsIn,
  withStoredOutputs,
} from "./state/stored-outputs.ts";
export { faultReportForDeadLetter } from "./tasks/fault-report.ts";
export {
  attemptIdOfTask,
  isResumption,
  mergeCheckIdOf,
  parseTaskId,
  ROLE_OF_TASK,
  stepIdOfAttempt,
  taskIdOf,
  writeCheckIdOf,
} from "./tasks/task-ids.ts";
export { activityOf } from "./views/activity.ts";
export {
  describeCall,
  describeChanges,
  describeCriterion,
  describeStoppedWrites,
  describeStoppedWritesOf,
} from "./views/describe.ts";
export {
  describeActivity,
  describeCallSummary,
  describeTask,
  describeWorkOfTask,
} from "./views/describe-activity.ts";
export { describeAnswerToServer, describeElicitation } from "./views/describe-elicitation.ts";
export { describeChoice, describeEvent } from "./views/describe-event.ts";
export { describeFieldType, type FormField, formFieldsOf } from "./views/form-fields.ts";
export {
  describeHowToServe,
  describeMissingExecutor,
  explainLackOfProgress,
  isOverdue,
  type PendingWork,
  shouldBeProgressing,
} from "./views/lack-of-progress.ts";
export { withLiveUsage } from "./views/live-usage.ts";
export { idOfOnlyOpenRequest, requestViewOf } from "./views/request-view.ts";
export { runResultOf } from "./views/run-result.ts";
export {
  findRetryObstacle,
  nextStepCommands,
  pendingWorkOf,
  runStatusOf,
  runSummaryOf,
  runViewOf,
} from "./views/run-view.ts";
export { describeTraceExportFailures } from "./views/trace-export.ts";
export {
  describeOpenWait,
  describeSetupCommand,
  describeWait,
  describeWhatForcedVerdict,
  isGatedCall,
  movesByItself,
  outlineOfInput,
  progressOf,
  STREAM_HAS_STALLED,
} from "./views/wording.ts";
