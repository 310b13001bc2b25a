// The gateway and the apps build on these functions. Users' programs cannot import them.

export { sendAnswer } from "./commands/answer.ts";
export { type EraseTarget, sendErase } from "./commands/erase.ts";
export { sendLabel, sendMessage, sendRetry, sendSignal } from "./commands/run-commands.ts";
export { sendCommand } from "./commands/send-command.ts";
export { goalConflictError, NotFoundError, noSuchRunError, QueuedError, RefusedError } from "./errors.ts";
export { newRunId } from "./goals/new-run-id.ts";
export { submitGoal } from "./goals/submit-goal.ts";
export { readStats, Stats } from "./history/stats.ts";
export { ActivityReader } from "./runs/activity-reader.ts";
export type { RunUpdateWithState } from "./runs/follow-run.ts";
export { readInbox } from "./runs/inbox.ts";
export { listRuns } from "./runs/list-runs.ts";
export { busOf, showWithActivity, watchWithState } from "./runs/live-runs.ts";
export { readStoredOutput, readWholeView } from "./runs/outputs.ts";
export { requireRunExists } from "./runs/read-runs.ts";
export { type CallersSelection, isSelected, SearchQuery } from "./runs/run-selection.ts";
export { firstTasksIn, readStages, Stage } from "./runs/stages.ts";
export { checkMessageOption } from "./workspace/commit-message.ts";
export { readFileDiffs, readHunksOfFile } from "./workspace/file-diffs.ts";
