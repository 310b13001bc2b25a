import type { ExecuteTask, ToolUse } from "@tercet/contracts";
import { formatSections, messageSections } from "@tercet/model";
import { findUnansweredRound } from "@tercet/run";
import { openCallOf } from "../calls/open-call.ts";
import type { ExecutorContext } from "../context.ts";

// A task has only the messages that the planner has read. An attempt that finds the marker of any other parks, and is
// resumed by a task that has that message too.

export function lacksAnyMessage({ messages = [] }: ExecuteTask, messageIds: string[]): boolean {
  return messageIds.some((id) => !messages.some((known) => known.id === id));
}

function messagesNotShown({ messages = [] }: ExecuteTask, { journal }: ExecutorContext) {
  const shownIds = journal.entries.flatMap((entry) => (entry.type === "messages" ? entry.ids : []));
  return messages.filter(({ id }) => !shownIds.includes(id));
}

/** Call this just before a turn, when every call has its result. */
export function stageNewMessages(task: ExecuteTask, context: ExecutorContext): void {
  const messages = messagesNotShown(task, context);
  if (messages.length === 0) return;
  const text = formatSections(messageSections(messages));
  context.journal.stage({ type: "messages", ids: messages.map(({ id }) => id), text });
}

export const OUTDATED_CALL =
  "a message has come since you asked for it. Read the message, and ask again if the call is still right";

/**
 * The model decides anew about a call that it asked for before it had seen a message. A call that has been sent, that a
 * person has decided about, or that the critic has rejected takes its course.
 */
export function isOutdatedByMessage(use: ToolUse, task: ExecuteTask, context: ExecutorContext): boolean {
  if (messagesNotShown(task, context).length === 0) return false;
  const { recordedCall, ruling, writeCheck } = openCallOf(use, task, context);
  const hasBegun = Boolean(
    recordedCall?.sent.length || findUnansweredRound(context.journal.entries, use.call_id),
  );
  return !hasBegun && !ruling && (writeCheck?.verdict ?? "accept") === "accept";
}
