import { BusError, ReplacedError, withinTime } from "@tercet/bus";
import {
  type ExecuteTask,
  messageOf,
  millisecondsIn,
  outlastsAttempt,
  type Tool,
  type ToolCall,
  type ToolResult,
} from "@tercet/contracts";
import { contentAttributes, inSpan, markFailed } from "@tercet/runtime";
import type { ExecutorContext, Parking } from "../context.ts";
import { type CallOptions, ErrorReply, STOPPED, type Toolbox, type ToolReply } from "../tools/toolbox.ts";
import type { FoundClaims } from "./claims.ts";
import { Fence } from "./fence.ts";
import { type Reply, resultOf } from "./replies.ts";

/** For a call that is safe to make again. */
export const MAX_TRIES = 3;

const CUT_OFF = { ok: false, text: "The call was cut off by a time limit." };

export interface ClearedCall {
  tool: Tool;
  call: ToolCall;
  task: ExecuteTask;
  timeLimitMs: number;
  claims?: FoundClaims;
}

/** The call has no result yet, and must be decided again from what the journal and the claims now hold. */
export interface Unfinished {
  type: "unfinished";
  rate_limit?: ToolReply["rate_limit"] & { text: string };
}

export type Progress = ToolResult | Parking | Unfinished;

/** Journals a call, claims it, and sends it. */
export async function sendCall(
  { tool, call, task, timeLimitMs, claims }: ClearedCall,
  context: ExecutorContext,
): Promise<ToolResult | Unfinished> {
  const { journal, toolbox, signal, deadline } = context;
  const started = performance.now();
  const elapsedMs = () => Math.round(performance.now() - started);
  const finish = async (reply: Reply, durationMs = elapsedMs()) => {
    const result = resultOf(call, reply, durationMs);
    await journal.append(result);
    return result;
  };
  const failTry = async (failure: "not_made" | "error" | "no_answer", text: string): Promise<Unfinished> => {
    await journal.append({ type: "failed_try", call_id: call.call_id, failure, text });
    return { type: "unfinished" };
  };
  const errorsMeanNotMade = tool.on_error === "not_made";

  for (let tries = 1; ; tries++) {
    const fence = new Fence(task.run_id, context);
    // The journal comes first, so that whoever finds the claim also finds its call.
    await fence.record(call);
    const isClaimed = await claims?.take(call).catch(async (error: unknown) => {
      if (error instanceof BusError) await failTry("not_made", messageOf(error));
      throw error;
    });
    if (isClaimed === false) return failTry("not_made", "Another call claimed the same write first.");

    const maySend = outlastsAttempt(call) ? fence.maySend : undefined;
    if (maySend && !(await maySend())) return finish(STOPPED);
    const longestMs = millisecondsIn(task.bounds.max_attempt_time);
    const send = (until: AbortSignal) =>
      tracedCall(toolbox, { tool, call }, { signal: until, longestMs, maySend });
    // A change in hand outlasts a time limit and a shutdown, since cutting it short would leave it in doubt.
    const sending = outlastsAttempt(call)
      ? send(deadline)
      : withinTime(timeLimitMs - elapsedMs(), signal, send);
    const reply = await sending.catch((error: unknown): ToolReply | { failure: string } => {
      if (error instanceof ReplacedError) throw error;
      return error instanceof ErrorReply && errorsMeanNotMade
        ? { ok: false, text: error.message }
        : { failure: messageOf(error) };
    });

    if (reply === "cut_off") return finish(CUT_OFF, timeLimitMs);
    if ("failure" in reply) {
      if (call.effect === "write")
        return failTry("no_answer", deadline.aborted ? "Its worker had to stop." : reply.failure);
      signal.throwIfAborted();
      if (tries === MAX_TRIES)
        return finish({ ok: false, text: `The tool did not answer: ${reply.failure}` });
      continue;
    }
    const { rate_limit, duration_ms, ...said } = reply;
    if (rate_limit)
      return { ...(await failTry("not_made", said.text)), rate_limit: { ...rate_limit, text: said.text } };
    const not_made = said.not_made || (!said.ok && errorsMeanNotMade) || undefined;
    // The model is told of an error only once `confirm` has looked for the write.
    if (call.effect === "write" && !said.ok && !not_made && tool.confirm) return failTry("error", said.text);
    return finish({ ...said, not_made }, duration_ms);
  }
}

export function tracedCall(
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
