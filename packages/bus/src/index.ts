export { BusClock } from "./clock.ts";
export {
  BusError,
  ConflictError,
  ForbiddenError,
  FullError,
  ignoreBusError,
  UnreadableError,
} from "./errors.ts";
export { Peers } from "./fleet/peers.ts";
export { announcePresence, listWorkers, PRESENCE_INTERVAL_MS } from "./fleet/presence.ts";
export { readStatus, Status } from "./fleet/status.ts";
export { getBlob, putBlob, SHARED_BLOB_OWNER } from "./messages/blobs.ts";
export { followMessages } from "./messages/following.ts";
export {
  blobNameOf,
  FORMAT_HEADERS,
  hasFormat,
  ignoreUnreadable,
  inlineLimitOf,
  NewerFormatError,
  openMessage,
  openMessages,
  sendBytes,
  sendJson,
  taskIdOfMessage,
} from "./messages/messages.ts";
export { readMessages, readUpTo, scanBackwards, scanMessages } from "./messages/reading.ts";
export { scanAhead } from "./messages/scan-ahead.ts";
export { decodeStoredOutput, OutputReader, storeIfLarge } from "./messages/stored-outputs.ts";
export { connectBus } from "./nats/connect.ts";
export { isOlder, OLDEST_SERVER } from "./nats/server-version.ts";
export { topologyFrom } from "./nats/topology-settings.ts";
export { UserStream } from "./nats/user-stream.ts";
export {
  discardDeadLetter,
  readDeadLetters,
  requireRightToDiscard,
  type StoredDeadLetter,
  storeDeadLetter,
} from "./queues/dead-letters.ts";
export { acceptHandovers, deliverReport, headersOfIssuer } from "./queues/handover.ts";
export {
  outlineOfGoal,
  probeRunExists,
  READS_LOG_HEADER,
  readOwnership,
  searchQueuedGoals,
} from "./queues/queued-goals.ts";
export { headersOfTurn, turnOfTask } from "./queues/task-turns.ts";
export {
  consumeQueue,
  type Handler,
  LeaveForPeerError,
  NotYetError,
  type QueuedMessage,
  RetryLaterError,
  WaitingForSlotError,
} from "./queues/worker.ts";
export { readCatalogue, readCatalogues, storeCatalogue } from "./records/catalogues.ts";
export {
  Journal,
  type JournalAddress,
  type JournalWriter,
  readJournal,
  TaskTakenOverError,
} from "./records/journal.ts";
export { openPageOutline } from "./records/journal-pages.ts";
export {
  HEALTH_WINDOW,
  type MemoryScope,
  memorySubjectOf,
  readMemory,
  removeMemoryEntry,
  scopeToken,
  updateMemoryEntry,
} from "./records/memory.ts";
export { findUnusedPromptHeads } from "./records/prompt-heads.ts";
export { readRequestMarkers } from "./records/request-markers.ts";
export {
  indexFiltersOf,
  indexSubjectOf,
  listUnfinishedRunIds,
  type RunLoader,
  readIndexRow,
  searchIndex,
  UNFINISHED_ROW_STATE,
} from "./records/run-index.ts";
export {
  AFTER_END_HEADER,
  ENDED_HEADER,
  endsItsRun,
  followLog,
  isOfEndedRun,
  type LoadedRun,
  loadLastStartedOfChain,
  loadRun,
  NO_RUN,
  probeLogExists,
  readLog,
  readRunStart,
  readWholeLog,
} from "./records/run-log.ts";
export { followSchedule, loadScheduleRecord, readSchedule } from "./records/schedules.ts";
export { RunStoppedError, readStopMarkers, type Stops, StopWatcher } from "./records/stops.ts";
export { type LoginOwner, readToolLogin, storeToolLogin } from "./records/tool-logins.ts";
export {
  isGoalSubject,
  isTaskSubject,
  lastToken,
  QUEUES,
  queuesOfCommand,
  runIdIn,
  SUBMITTER_COMMANDS,
  type SubmitterCommand,
  streamOf,
  subjects,
  submitterOfGoal,
} from "./subjects.ts";
export type { BlobStore, LiveMessage, QueueSource, StoredMessage, Transport } from "./transport.ts";
