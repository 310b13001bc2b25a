import { randomUUID } from "node:crypto";
import { pause } from "@tercet/bus";
import {
  type ExecuteTask,
  findGateReason,
  type Tool,
  type ToolResult,
  type ToolUse,
} from "@tercet/contracts";
import { isInDoubt } from "@tercet/run";
import type { ExecutorContext, Parking } from "../context.ts";
import { findMisfit } from "./misfit.ts";
import { answerUnsent, entryFor, type OpenCall, openCallOf, parkForApproval } from "./open-call.ts";
import { PendingWrite } from "./pending-write.ts";
import { denial, noSuchTool, type Reply, refusal } from "./replies.ts";
import { type Progress, sendCall } from "./send-call.ts";

/** How long one call waits, in all, for a server that answers 429. After that its model is told. */
const RATE_LIMIT_PATIENCE_MS = 300_000;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;

/**
 * Gets a call its result, or parks it for a person. A tool's failure is a result like any other. Each pass starts from
 * the journal afresh, so a call that has waited is held against what happened meanwhile.
 */
export async function settleCall(
  asked: ToolUse,
  task: ExecuteTask,
  context: ExecutorContext,
): Promise<ToolResult | Parking> {
  const write = new PendingWrite(task, context);
  for (let waits = 0, waitedMs = 0; ; ) {
    context.signal.throwIfAborted();
    const progress = await advance(openCallOf(asked, task, context), { task, write }, context);
    if (progress.type !== "unfinished") return progress;
    if (!progress.rate_limit) continue;

    const { retry_after_ms, text } = progress.rate_limit;
    const backoffMs = Math.min(FIRST_WAIT_MS * 2 ** waits++, LONGEST_WAIT_MS);
    // A server that keeps saying "at once" is still not asked without a pause.
    const waitMs = Math.max(retry_after_ms ?? backoffMs, backoffMs / 10);
    waitedMs += waitMs;
    if (waitedMs > RATE_LIMIT_PATIENCE_MS)
      return answerUnsent(entryFor(openCallOf(asked, task, context)), refusal(text), context);
    await pause(waitMs, context.signal);
  }
}

/** Records a read that the service answers itself. */
export function answerCall(use: ToolUse, reply: Reply, context: ExecutorContext): Promise<ToolResult> {
  return answerUnsent(
    { type: "tool_call", ...use, effect: "read", idempotency_key: randomUUID() },
    reply,
    context,
  );
}

async function advance(
  open: OpenCall,
  { task, write }: { task: ExecuteTask; write: PendingWrite },
  context: ExecutorContext,
): Promise<Progress> {
  const { toolbox, meter, signal } = context;
  const { begun, ruling, use } = open;
  if (ruling?.choice === "deny") return answerUnsent(entryFor(open), denial(ruling), context);

  // A write that has begun is seen to its end, whatever has been spent and whether or not its server is up.
  if (begun?.effect === "write" && isInDoubt(begun)) {
    const tool = await (ruling?.choice === "repeat"
      ? toolbox.reach(use.tool, signal)
      : listedTool(use.tool, context));
    return write.advance(open, { tool, timeLimitMs: Infinity });
  }

  const timeLimitMs = meter.admit();
  const tool = await toolbox.reach(use.tool, signal);
  if (!tool) return answerUnsent(entryFor(open), noSuchTool(use.tool, toolbox.catalogue), context);
  const isNew = !begun && !ruling;
  const misfit = isNew && findMisfit(use.arguments, tool);
  if (misfit) return answerUnsent(entryFor(open, { tool }), refusal(misfit), context);
  if ((begun ?? tool).effect === "write" || ruling?.choice === "done")
    return write.advance(open, { tool, timeLimitMs });

  const gate = isNew && findGateReason(tool.approval, use.arguments);
  if (gate) return parkForApproval(open, tool, gate);
  return sendCall({ tool, call: entryFor(open, { tool }), task, timeLimitMs }, context);
}

async function listedTool(name: string, { toolbox }: ExecutorContext): Promise<Tool | undefined> {
  const find = () => toolbox.catalogue.tools.find((tool) => tool.name === name);
  if (!find()) await toolbox.started;
  return find();
}
