import { messageOf, millisecondsIn, runWithTimeLimit } from "@tercet/base";
import { BusError, TaskTakenOverError } from "@tercet/bus";
import type { ExecuteTask, FailedTry, Tool, ToolCall, ToolResult } from "@tercet/contracts";
import { type AskedRound, callsIn, countLostTries, hasLastingEffect } from "@tercet/run";
import { contentAttributes, inSpan } from "@tercet/runtime";
import {
  type ExecutorContext,
  INTERRUPTED,
  type Interrupted,
  type NeedsWriteCheck,
  type ParkedOutcome,
} from "../context.ts";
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

export type RateLimit = NonNullable<ToolReply["rate_limit"]> & { text: string };

/** The call has no result yet, and must be decided again from what the journal and the claims now hold. */
interface UnfinishedCall {
  type: "unfinished";
  rate_limit?: RateLimit;
}

export type CallProgress = ToolResult | ParkedOutcome | NeedsWriteCheck | Interrupted | UnfinishedCall;

/** Journals a call, stores its claims if it has any, and sends it to the tool. */
export async function sendCall(
  toSend: CallToSend,
  context: ExecutorContext,
): Promise<ToolResult | Interrupted | UnfinishedCall> {
  const { call, claims } = toSend;
  const sending = new Sending(toSend, context);
  for (let tries = 1; ; tries++) {
    const guard = new SendGuard(context);
    // The call is journaled before it is claimed, so that whoever finds the claim also finds the call.
    await guard.journalBeforeSending(call);
    const isClaimed = await claims?.storeClaimFor(call).catch(async (error: unknown) => {
      if (error instanceof BusError) await sending.journalFailedTry("not_made", messageOf(error));
      throw error;
    });
    if (isClaimed === false)
      return sending.journalFailedTry("not_made", "Another call claimed the same write first.");
    const isCleared = !hasLastingEffect(call) || (await guard.waitForClearance());
    const reply = isCleared ? await sending.send(guard) : WORKER_STOPPED_REPLY;
    if (reply === WORKER_STOPPED_REPLY && guard.isHeldForMessage) {
      await sending.journalFailedTry("not_made", "A message to the run had yet to be read.");
      return INTERRUPTED;
    }
    if (!isCleared) return sending.journalResult(WORKER_STOPPED_REPLY);
    if (!("failure" in reply)) return sending.journalReply(reply);
    if (call.effect === "write") return sending.journalFailedTry("no_answer", reply.failure);
    context.signal.throwIfAborted();
    if (tries === MAX_TRIES) return sending.journalResult(noAnswerReply(reply.failure));
  }
}

/**
 * Journals the last answer of a round, and carries the call on with the round's answers. This is the same try as the
 * one that asked, so a write that gets no reply now is in doubt, and is not sent anew without a person.
 */
export async function sendAnswers(
  toSend: CallToSend & { renewClaim?(): Promise<boolean> },
  answered: AskedRound,
  context: ExecutorContext,
): Promise<ToolResult | Interrupted | UnfinishedCall> {
  const { call } = toSend;
  // Once the answer is journaled it cannot be taken back, so messages are looked for first.
  if (hasLastingEffect(call) && context.isHeldBy((await context.probeStops()).messageIds)) return INTERRUPTED;
  const sending = new Sending(toSend, context);
  const guard = new SendGuard({ ...context, isHeldBy: () => false });
  const lastAnswer = answered.answers.at(-1);
  // The answer is journaled before the claim, so that whoever finds the claim waits for the call's result.
  if (lastAnswer) await guard.journalBeforeSending(lastAnswer);
  // The person answered the server, and knew of no other write. The ledger puts that question to them.
  if ((await toSend.renewClaim?.()) === false)
    return sending.journalFailedTry(
      "no_answer",
      "The answer was not sent, because this write may have been made elsewhere in the meantime.",
    );

  const reply = await sending.send(guard, answered);
  if (!("failure" in reply))
    return sending.journalReply(reply, {
      wasDeclined: answered.answers.some(({ choice }) => choice === "decline"),
    });
  // Nobody wants a call sent anew only so that its question can be declined.
  const isWorthAnotherTry =
    lastAnswer?.choice === "accept" &&
    (call.effect === "write" || countLostTries(context.journal.entries, call.call_id) + 1 < MAX_TRIES);
  return isWorthAnotherTry
    ? sending.journalFailedTry("no_answer", reply.failure)
    : sending.journalResult(noAnswerReply(reply.failure));
}

export const noAnswerReply = (failure: string) => ({
  ok: false,
  text: `The tool did not answer: ${failure}`,
});

/** Sends one call, and journals what comes of it with the time that it took. */
export class Sending {
  readonly #toSend: CallToSend;
  readonly #context: ExecutorContext;
  readonly #startedAtMs = performance.now();

  constructor(toSend: CallToSend, context: ExecutorContext) {
    this.#toSend = toSend;
    this.#context = context;
  }

  /** Only a call that changes something needs a guard. */
  async send(guard?: SendGuard, answered?: AskedRound): Promise<ToolReply | { failure: string }> {
    const { tool, call, task, timeLimitMs } = this.#toSend;
    const { toolbox, origin, stops, signal, giveUpSignal } = this.#context;
    const options = {
      origin,
      maxTotalMs: millisecondsIn(task.bounds.max_attempt_time),
      waitForClearance: hasLastingEffect(call) ? guard?.waitForClearance : undefined,
      watchForStop: (onStop: () => void) => stops.watch(task.run_id, onStop),
      answered,
    };
    const send = (sendSignal: AbortSignal) =>
      callToolInSpan(toolbox, { tool, call }, { ...options, signal: sendSignal });
    try {
      // A call that changes something is not stopped by the time limit or by the start of a shutdown, because
      // cutting the call short would leave it in doubt.
      const reply = await (hasLastingEffect(call)
        ? send(giveUpSignal)
        : runWithTimeLimit(timeLimitMs - this.elapsedMs, signal, send));
      return reply === "cut_off" ? { ...CUT_OFF_REPLY, duration_ms: timeLimitMs } : reply;
    } catch (error) {
      if (error instanceof TaskTakenOverError) throw error;
      if (error instanceof ErrorReply && tool.on_error === "not_made")
        return { ok: false, text: error.message };
      return { failure: giveUpSignal.aborted ? "Its worker had to stop." : messageOf(error) };
    }
  }

  async journalReply(
    { rate_limit, questions, duration_ms = this.elapsedMs, ...reply }: ToolReply,
    { wasDeclined = false } = {},
  ): Promise<ToolResult | UnfinishedCall> {
    const { tool, call, task } = this.#toSend;
    if (questions) {
      await this.#context.journal.append({
        type: "server_questions",
        call_id: call.call_id,
        ...questions,
        duration_ms,
        times_restored: task.times_restored,
      });
      return { type: "unfinished" };
    }
    if (rate_limit)
      return {
        ...(await this.journalFailedTry("not_made", reply.text)),
        rate_limit: { ...rate_limit, text: reply.text },
      };
    const not_made = reply.not_made || (!reply.ok && tool.on_error === "not_made") || undefined;
    // A tool may stop when its question is declined or go on without the answer, and reports no error either way.
    const ok = reply.ok && !(wasDeclined && hasLastingEffect(call));
    // The model is told of a write's error only after `confirm` has looked for the write.
    if (call.effect === "write" && !ok && !not_made && tool.confirm)
      return this.journalFailedTry("error", reply.text);
    return this.journalResult({ ...reply, ok, not_made }, duration_ms);
  }

  async journalResult(reply: Reply, durationMs = this.elapsedMs): Promise<ToolResult> {
    const { call } = this.#toSend;
    const { journal } = this.#context;
    const { answers } = callsIn(journal.entries).find(({ call_id }) => call_id === call.call_id) ?? {};
    const result = resultOf({ ...call, answers }, reply, durationMs);
    await journal.append(result);
    return result;
  }

  async journalFailedTry(failure: FailedTry["failure"], text: string): Promise<UnfinishedCall> {
    await this.#context.journal.append({
      type: "failed_try",
      call_id: this.#toSend.call.call_id,
      failure,
      text,
    });
    return { type: "unfinished" };
  }

  get elapsedMs(): number {
    return Math.round(performance.now() - this.#startedAtMs);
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
  // With the conventions' `execute_tool` before it, Jaeger has no room left for the tool's name.
  return inSpan({ name: call.tool, attributes, signal: options.signal }, async (span, markFailed) => {
    const reply = await toolbox.call(tool, call, options);
    if (reply.questions) return reply;
    span.setAttributes(contentAttributes(() => ({ "gen_ai.tool.call.result": reply.text })));
    if (!reply.ok) markFailed("tool_error");
    return reply;
  });
}
