import { randomUUID } from "node:crypto";
import { sleep } from "@tercet/base";
import type { ExecuteTask, Tool, ToolResult, ToolUse } from "@tercet/contracts";
import {
  availableTools,
  findUnansweredRound,
  hasLastingEffect,
  isAllowedByWrites,
  isInDoubt,
  needOfTool,
} from "@tercet/run";
import {
  type ExecutorContext,
  type Interrupted,
  NEEDS_WRITE_CHECK,
  type NeedsWriteCheck,
  type ParkedOutcome,
} from "../context.ts";
import { PendingWrite } from "../writes/pending-write.ts";
import { findReasonToAskApproval } from "./approval-rules.ts";
import { findArgumentProblem } from "./argument-check.ts";
import {
  approvalRequestFor,
  journalEntryFor,
  journalUnsentCall,
  needsWriteCheck,
  type OpenCall,
  openCallOf,
} from "./open-call.ts";
import {
  denialReply,
  noSuchToolReply,
  notInWritesReply,
  type Reply,
  refusalReply,
  rejectionReply,
} from "./replies.ts";
import { type CallProgress, type RateLimit, sendCall } from "./send-call.ts";
import { continueAskingCall } from "./server-questions.ts";

/**
 * The total time that one call waits for a server that answers 429. After this time the model is told that
 * the call was not made.
 */
const MAX_RATE_LIMIT_WAIT_MS = 300_000;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;

export type CallOutcome = ToolResult | ParkedOutcome | NeedsWriteCheck | Interrupted;

/**
 * Gets the result of a call, or parks the call for a person. A tool's failure is a result like any other.
 * Each pass of the loop starts again from the journal, so a call that has waited is checked against what
 * happened meanwhile. `firstRateLimit` is the answer to a try that has been made already.
 */
export async function performCall(
  originalUse: ToolUse,
  task: ExecuteTask,
  context: ExecutorContext,
  firstRateLimit?: RateLimit,
): Promise<CallOutcome> {
  const pendingWrite = new PendingWrite(task, context);
  for (let waits = 0, waitedMs = 0; ; ) {
    context.signal.throwIfAborted();
    const progress: CallProgress =
      firstRateLimit && waits === 0
        ? { type: "unfinished", rate_limit: firstRateLimit }
        : await tryCallOnce(openCallOf(originalUse, task, context), { task, pendingWrite }, context);
    if (progress.type !== "unfinished") return progress;
    if (!progress.rate_limit) continue;

    const { retry_after_ms, text } = progress.rate_limit;
    const backoffMs = Math.min(FIRST_WAIT_MS * 2 ** waits++, LONGEST_WAIT_MS);
    // Even a server that keeps answering "retry at once" gets a pause between tries.
    const waitMs = Math.max(retry_after_ms ?? backoffMs, backoffMs / 10);
    waitedMs += waitMs;
    if (waitedMs > MAX_RATE_LIMIT_WAIT_MS)
      return journalUnsentCall(
        journalEntryFor(openCallOf(originalUse, task, context)),
        refusalReply(text),
        context,
      );
    await context.slot.watchForHoldUp(() => true, sleep(waitMs, context.signal));
  }
}

/**
 * Journals a call that the service answers itself, such as `read_more` or a call with unusable arguments. It
 * is recorded as a read.
 */
export function journalServiceReply(
  use: ToolUse,
  reply: Reply,
  context: ExecutorContext,
): Promise<ToolResult> {
  return journalUnsentCall(
    { type: "tool_call", ...use, effect: "read", idempotency_key: randomUUID() },
    reply,
    context,
  );
}

async function tryCallOnce(
  openCall: OpenCall,
  { task, pendingWrite }: { task: ExecuteTask; pendingWrite: PendingWrite },
  context: ExecutorContext,
): Promise<CallProgress> {
  const { toolbox, meter, slot, signal } = context;
  const { recordedCall, ruling, use, writeCheck } = openCall;
  const asked = findUnansweredRound(context.journal.entries, use.call_id);
  if (recordedCall && asked)
    return continueAskingCall({ ...asked, call: recordedCall }, { task, pendingWrite }, context);
  if (ruling?.choice === "deny")
    return journalUnsentCall(journalEntryFor(openCall), denialReply(ruling), context);
  if (writeCheck && writeCheck.verdict !== "accept")
    return journalUnsentCall(journalEntryFor(openCall), rejectionReply(writeCheck), context);

  await slot.moveTo(needOfTool(use.tool), signal);
  // A write that has begun is always resolved, even if the budget is spent or the tool's server is down.
  if (recordedCall?.effect === "write" && isInDoubt(recordedCall)) {
    const tool = await (ruling?.choice === "repeat"
      ? toolbox.waitForTool(use.tool, signal)
      : waitForListedTool(use.tool, context));
    return pendingWrite.decideAndPerform(openCall, { tool, timeLimitMs: Infinity });
  }

  const timeLimitMs = meter.timeAllowedForNextCall();
  const tool = await slot.watchForHoldUp(() => true, toolbox.waitForTool(use.tool, signal));
  if (!tool)
    return journalUnsentCall(
      journalEntryFor(openCall),
      isKeptFromStep(use.tool, task, context)
        ? notInWritesReply(use.tool, task.step)
        : noSuchToolReply(use.tool, toolbox.catalogue, task.step),
      context,
    );
  const isNew = !recordedCall && !ruling;
  const argumentProblem = isNew && findArgumentProblem(use.arguments, tool);
  if (argumentProblem)
    return journalUnsentCall(journalEntryFor(openCall, { tool }), refusalReply(argumentProblem), context);
  if ((recordedCall ?? tool).effect === "write" || ruling?.choice === "done")
    return pendingWrite.decideAndPerform(openCall, { tool, timeLimitMs });

  if (hasLastingEffect(tool) && needsWriteCheck(openCall, task)) return NEEDS_WRITE_CHECK;
  const approvalReason = isNew && findReasonToAskApproval(tool.approval, use.arguments);
  if (approvalReason) return approvalRequestFor(openCall, tool, approvalReason);
  return sendCall({ tool, call: journalEntryFor(openCall, { tool }), task, timeLimitMs }, context);
}

/** Whether the step would have this tool, but for its `writes`. */
function isKeptFromStep(name: string, task: ExecuteTask, { allTools }: ExecutorContext): boolean {
  const tools = availableTools(allTools.catalogue.tools, {
    policy: task.tools,
    access: task.workspace?.access,
  });
  return tools.some((tool) => tool.name === name && !isAllowedByWrites(tool, task.step.writes));
}

async function waitForListedTool(name: string, { toolbox }: ExecutorContext): Promise<Tool | undefined> {
  const find = () => toolbox.catalogue.tools.find((tool) => tool.name === name);
  if (!find()) await toolbox.whenStarted;
  return find();
}
