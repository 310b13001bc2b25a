import { messageOf, millisecondsIn, runWithTimeLimit } from "@tercet/base";
import { BusError, TaskTakenOverError } from "@tercet/bus";
import type { ExecuteTask, Tool, ToolCall, ToolResult } from "@tercet/contracts";
import { hasLastingEffect } from "@tercet/run";
import { contentAttributes, inSpan, markFailed } from "@tercet/runtime";
import type { ExecutorContext, NeedsWriteCheck, ParkedOutcome } from "../context.ts";
import {
  type CallOptions,
  ErrorReply,
  type Toolbox,
  type ToolReply,
  WORKER_STOPPED_REPLY,
} from "../tools/toolbox.ts";
import type { FoundClaims } from "../writes/claims.ts";
import { type Reply, resultOf } from "./replies.ts";
import { SendGuard } from "./send-guard.ts";

/** The most tries at a call that is safe to repeat. */
export const MAX_TRIES = 3;

const CUT_OFF_REPLY = { ok: false, text: "The call was cut off by a time limit." };

interface CallToSend {
  tool: Tool;
  call: ToolCall;
  task: ExecuteTask;
  timeLimitMs: number;
  claims?: FoundClaims;
}

/** The call has no result yet, and must be decided again from what the journal and the claims now hold. */
interface UnfinishedCall {
  type: "unfinished";
  rate_limit?: ToolReply["rate_limit"] & { text: string };
}

export type CallProgress = ToolResult | ParkedOutcome | NeedsWriteCheck | UnfinishedCall;

/** Journals a call, stores its claims if it has any, and sends it to the tool. */
export async function sendCall(
  { tool, call, task, timeLimitMs, claims }: CallToSend,
  context: ExecutorContext,
): Promise<ToolResult | UnfinishedCall> {
  const { journal, toolbox, signal, giveUpSignal } = context;
  const startedAtMs = performance.now();
  const elapsedMs = () => Math.round(performance.now() - startedAtMs);
  const journalResult = async (reply: Reply, durationMs = elapsedMs()) => {
    const result = resultOf(call, reply, durationMs);
    await journal.append(result);
    return result;
  };
  const journalFailedTry = async (
    failure: "not_made" | "error" | "no_answer",
    text: string,
  ): Promise<UnfinishedCall> => {
    await journal.append({ type: "failed_try", call_id: call.call_id, failure, text });
    return { type: "unfinished" };
  };
  const errorsMeanNotMade = tool.on_error === "not_made";

  for (let tries = 1; ; tries++) {
    const guard = new SendGuard(task.run_id, context);
    // The call is journaled before it is claimed, so that whoever finds the claim also finds the call.
    await guard.journalCall(call);
    const isClaimed = await claims?.storeClaimFor(call).catch(async (error: unknown) => {
      if (error instanceof BusError) await journalFailedTry("not_made", messageOf(error));
      throw error;
    });
    if (isClaimed === false)
      return journalFailedTry("not_made", "Another call claimed the same write first.");

    const waitForClearance = hasLastingEffect(call) ? guard.waitForClearance : undefined;
    if (waitForClearance && !(await waitForClearance())) return journalResult(WORKER_STOPPED_REPLY);
    const maxTotalMs = millisecondsIn(task.bounds.max_attempt_time);
    const send = (sendSignal: AbortSignal) =>
      callToolInSpan(toolbox, { tool, call }, { signal: sendSignal, maxTotalMs, waitForClearance });
    // A call that changes something is not stopped by the time limit or by the start of a shutdown, because
    // cutting the call short would leave it in doubt.
    const pendingReply = hasLastingEffect(call)
      ? send(giveUpSignal)
      : runWithTimeLimit(timeLimitMs - elapsedMs(), signal, send);
    const reply = await pendingReply.catch((error: unknown): ToolReply | { failure: string } => {
      if (error instanceof TaskTakenOverError) throw error;
      return error instanceof ErrorReply && errorsMeanNotMade
        ? { ok: false, text: error.message }
        : { failure: messageOf(error) };
    });

    if (reply === "cut_off") return journalResult(CUT_OFF_REPLY, timeLimitMs);
    if ("failure" in reply) {
      if (call.effect === "write")
        return journalFailedTry(
          "no_answer",
          giveUpSignal.aborted ? "Its worker had to stop." : reply.failure,
        );
      signal.throwIfAborted();
      if (tries === MAX_TRIES)
        return journalResult({ ok: false, text: `The tool did not answer: ${reply.failure}` });
      continue;
    }
    const { rate_limit, duration_ms, ...toolReply } = reply;
    if (rate_limit)
      return {
        ...(await journalFailedTry("not_made", toolReply.text)),
        rate_limit: { ...rate_limit, text: toolReply.text },
      };
    const not_made = toolReply.not_made || (!toolReply.ok && errorsMeanNotMade) || undefined;
    // The model is told of a write's error only after `confirm` has looked for the write.
    if (call.effect === "write" && !toolReply.ok && !not_made && tool.confirm)
      return journalFailedTry("error", toolReply.text);
    return journalResult({ ...toolReply, not_made }, duration_ms);
  }
}

export function callToolInSpan(
  toolbox: Toolbox,
  { tool, call }: { tool: Tool; call: ToolCall },
  options: CallOptions,
): Promise<ToolReply> {
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": call.tool,
    "gen_ai.tool.call.id": call.call_id,
    ...contentAttributes(() => ({ "gen_ai.tool.call.arguments": JSON.stringify(call.arguments) })),
  };
  return inSpan({ name: `execute_tool ${call.tool}`, attributes }, async (span) => {
    const reply = await toolbox.call(tool, call, options);
    span.setAttributes(contentAttributes(() => ({ "gen_ai.tool.call.result": reply.text })));
    if (!reply.ok) markFailed(span, "tool_error");
    return reply;
  });
}
