import { APIConnectionError } from "@anthropic-ai/sdk";
import type { Middleware } from "@anthropic-ai/sdk/core/middleware";
import type { Message, MessageCreateParamsBase } from "@anthropic-ai/sdk/resources/messages";
import { formatDuration, forwardAbort, runWithTimeLimit } from "@tercet/base";
import type { BrokenModelCall, ModelCallEnding, ModelCallSpending, Price, Turn } from "@tercet/contracts";
import { wasNeverSent } from "@tercet/network";
import { contentAttributes, inSpan, SpanKind } from "@tercet/runtime";
import type { Endpoint } from "../providers/endpoint.ts";
import { isLackOfCredentials, isSentByProvider, isTransient } from "./classify-error.ts";
import { describeError, describeStall } from "./describe-error.ts";
import { NotAStreamError, withMendedStream } from "./mend-stream.ts";
import type { StreamWatch } from "./stream-watch.ts";
import { StreamedArguments } from "./tool-uses.ts";

export interface TryContext {
  signal: AbortSignal;
  price?: Price;
  /** Time spent waiting for the provider between tries does not count towards this limit. */
  timeLimitMs?: number;
  /**
   * Called with what the call has used so far, while the call is open. The call does not end until this has
   * finished, and an error from this becomes the call's error.
   */
  onProgress?(spending: ModelCallSpending): Promise<void>;
}

interface TryOptions extends TryContext {
  endpoint: Endpoint;
  watch: StreamWatch;
}

/** The provider did not accept the call, so nothing was spent. */
interface CallNotBegun {
  type: "not_begun";
  error: unknown;
}

/**
 * How often an open stream is checked. A call that ends before the first check costs no extra write to its
 * journal.
 */
const CHECK_EVERY_MS = 200;
const PROGRESS_EVERY_MS = 10_000;
/**
 * By this time most calls have been refused or have reported their input tokens, so few calls need an
 * estimate to be journaled.
 */
const ESTIMATE_AFTER_MS = 2_000;

/** Sends a request once. If the call begins, its ending says what it used, however the call ends. */
export async function tryCall(
  request: MessageCreateParamsBase,
  tryOptions: TryOptions,
): Promise<ModelCallEnding | CallNotBegun> {
  const { signal, price, timeLimitMs = Infinity, watch, onProgress } = tryOptions;
  const spending = () => watch.spending(price);
  const giveUp = new AbortController();
  const unlink = forwardAbort(signal, giveUp);
  let progress = Promise.resolve();
  let lastProgress: { atMs: number; hadUsage: boolean } | undefined;
  const reportProgress = (spentSoFar: ModelCallSpending) => {
    progress = progress.then(() => onProgress?.(spentSoFar));
    progress.catch(() => giveUp.abort());
  };
  const checkTimer = setInterval(() => {
    if (watch.silentMs >= watch.allowedSilenceMs) giveUp.abort();
    const { elapsedMs, hasUsage } = watch;
    const dueMs = lastProgress ? lastProgress.atMs + PROGRESS_EVERY_MS : ESTIMATE_AFTER_MS;
    if (elapsedMs < dueMs && (!hasUsage || lastProgress?.hadUsage)) return;
    lastProgress = { atMs: elapsedMs, hadUsage: hasUsage };
    reportProgress(spending());
  }, CHECK_EVERY_MS);

  try {
    const turn = await runWithTimeLimit(timeLimitMs, giveUp.signal, (limitedSignal) =>
      streamTurn(request, { ...tryOptions, signal: limitedSignal }),
    );
    return turn === "cut_off" ? { type: "cut_off", ...spending(), duration_ms: timeLimitMs } : turn;
  } catch (error) {
    const brokenCall = (cause: BrokenModelCall["cause"], reason: string): BrokenModelCall => ({
      type: "broken_call",
      cause,
      reason,
      ...spending(),
    });
    if (signal.aborted) return brokenCall("abandoned", "The run or its worker was stopped.");
    const wasTurnedAway =
      isSentByProvider(error) ||
      error instanceof NotAStreamError ||
      wasNeverSent(watch.networkError) ||
      isLackOfCredentials(error, watch);
    // Node's fetch and the SDK have limits on silence too, and may reach them first.
    if (giveUp.signal.aborted || (watch.looksStalled && !wasTurnedAway))
      return brokenCall("stalled", describeStall(tryOptions, formatDuration(watch.silentMs)));
    const hasBegun = watch.hasUsage || (watch.responded && !wasTurnedAway);
    if (hasBegun)
      return brokenCall(isTransient(error, watch) ? "broke" : "refused", describeError(error, tryOptions));
    // A progress entry with no usage replaces the estimate, which would otherwise be counted as a call whose
    // worker died.
    if (lastProgress) reportProgress({ duration_ms: 0 });
    return { type: "not_begun", error };
  } finally {
    clearInterval(checkTimer);
    unlink();
    await progress;
  }
}

function streamTurn(
  request: MessageCreateParamsBase,
  { endpoint, watch, signal, price }: TryOptions,
): Promise<Turn> {
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": endpoint.client.nameInTraces,
    "gen_ai.request.model": request.model,
  };
  // With the conventions' `chat` before it, Jaeger cuts the model's name off.
  return inSpan({ name: request.model, kind: SpanKind.CLIENT, attributes, signal }, async (span) => {
    const noteSending: Middleware = async (sending, next) => {
      watch.wasSent = true;
      watch.response = await next(sending).catch((error: unknown) => {
        // At this point, only a cloud SDK that could not get credentials throws an error of the SDK's own.
        if (!(error instanceof APIConnectionError)) watch.networkError = error;
        throw error;
      });
      endpoint.hasAnswered = true;
      // Bedrock's stream is binary, so its events are written by its SDK.
      return endpoint.settings.type === "bedrock" ? watch.response : withMendedStream(watch.response);
    };
    const options = {
      signal,
      middleware: [noteSending],
      streamIdleTimeout: watch.silenceLimits.giveUpWithoutPingsMs,
    };
    const stream = endpoint.client.sdk.messages.stream(request, options).once("connect", () => {
      watch.responded = true;
    });
    const streamedArguments = new StreamedArguments();
    const message = await stream
      .on("streamEvent", watch.recordEvent)
      .on("streamEvent", streamedArguments.recordEvent)
      .finalMessage()
      .finally(() => watch.hasUsage && span.setAttributes(usageAttributes(watch.spending(price))));
    const turn: Turn = {
      type: "turn",
      stop_reason: stopReasonOf(message, request),
      stop_explanation: message.stop_details?.explanation ?? undefined,
      usage: watch.usage(price),
      duration_ms: watch.elapsedMs,
      ...streamedArguments.applyTo(message.content),
    };
    span.setAttributes({
      "gen_ai.response.finish_reasons": [turn.stop_reason],
      ...contentAttributes(() => ({
        "gen_ai.input.messages": JSON.stringify(request.messages.slice(-1)),
        "gen_ai.output.messages": JSON.stringify([{ role: "assistant", content: turn.content }]),
      })),
    });
    return turn;
  });
}

function usageAttributes({ usage }: ModelCallSpending) {
  return {
    "gen_ai.usage.input_tokens": usage?.input_tokens,
    "gen_ai.usage.output_tokens": usage?.output_tokens,
    "gen_ai.usage.cache_read.input_tokens": usage?.cache_read_tokens,
    "gen_ai.usage.cache_write.input_tokens": usage?.cache_write_tokens,
    "tercet.call.cost_usd": usage?.cost_usd,
  };
}

/** Some gateways end every turn with `end_turn`, even one that calls tools. */
function stopReasonOf({ stop_reason, content }: Message, { tools }: MessageCreateParamsBase): string {
  const callsTools = tools && content.some(({ type }) => type === "tool_use");
  return stop_reason === "end_turn" && callsTools ? "tool_use" : (stop_reason ?? "unknown");
}
