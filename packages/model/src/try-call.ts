import type Anthropic from "@anthropic-ai/sdk";
import type { Middleware } from "@anthropic-ai/sdk/core/middleware";
import type { Message, MessageCreateParamsBase } from "@anthropic-ai/sdk/resources/messages";
import { abortWith, withinTime } from "@tercet/bus";
import {
  type BrokenCall,
  type CallEnding,
  duration,
  type Price,
  type Spending,
  type Turn,
} from "@tercet/contracts";
import { contentAttributes, inSpan, SpanKind } from "@tercet/runtime";
import { describeError, isProvidersError, isTransient } from "./errors.ts";
import type { StreamWatch } from "./stream-watch.ts";
import { StreamedArguments } from "./tool-uses.ts";
import { usageOf } from "./usage.ts";

export interface TryContext {
  signal: AbortSignal;
  price?: Price;
  /** Waiting for the provider between tries does not count. */
  timeLimitMs?: number;
  /** Told what the call has used while it is open. The call ends only after this has, and its error is the call's. */
  onProgress?(spending: Spending): Promise<void>;
}

interface Try extends TryContext {
  sdk: Anthropic;
  watch: StreamWatch;
}

/** The provider did not take the call on, so nothing was spent. */
export interface NotBegun {
  type: "not_begun";
  error: unknown;
}

/** How often an open stream is looked at. A call that is over sooner costs no extra write to its journal. */
const CHECK_MS = 200;
const PROGRESS_EVERY_MS = 10_000;
/** Most calls have been turned away or have reported their input by now, and so cost no write of an estimate. */
const ESTIMATE_AFTER_MS = 2_000;

/** Sends a request once. However a call that has begun ends, its ending says what it used. */
export async function tryCall(
  request: MessageCreateParamsBase,
  attempt: Try,
): Promise<CallEnding | NotBegun> {
  const { signal, price, timeLimitMs = Infinity, watch, onProgress } = attempt;
  const spending = () => watch.spending(price);
  const givenUp = new AbortController();
  const unlink = abortWith(signal, givenUp);
  let progress = Promise.resolve();
  let lastProgress: { atMs: number; hadUsage: boolean } | undefined;
  const tellProgress = (told: Spending) => {
    progress = progress.then(() => onProgress?.(told));
    progress.catch(() => givenUp.abort());
  };
  const checks = setInterval(() => {
    if (watch.silentMs >= watch.allowedSilenceMs) givenUp.abort();
    const { elapsedMs, hasUsage } = watch;
    const dueMs = lastProgress ? lastProgress.atMs + PROGRESS_EVERY_MS : ESTIMATE_AFTER_MS;
    if (elapsedMs < dueMs && (!hasUsage || lastProgress?.hadUsage)) return;
    lastProgress = { atMs: elapsedMs, hadUsage: hasUsage };
    tellProgress(spending());
  }, CHECK_MS);

  try {
    const turn = await withinTime(timeLimitMs, givenUp.signal, (limited) =>
      streamTurn(request, { ...attempt, signal: limited }),
    );
    return turn === "cut_off" ? { type: "cut_off", ...spending(), duration_ms: timeLimitMs } : turn;
  } catch (error) {
    const broken = (cause: BrokenCall["cause"], reason: string): BrokenCall => ({
      type: "broken_call",
      cause,
      reason,
      ...spending(),
    });
    if (signal.aborted) return broken("abandoned", "The run or its worker was stopped.");
    // Node's fetch and the SDK have limits on silence too, and may reach them first.
    if (givenUp.signal.aborted || (watch.looksStalled && !isProvidersError(error)))
      return broken(
        "stalled",
        `The stream of ${request.model} stalled: it made no progress for ${duration(watch.silentMs)}.`,
      );
    const hasBegun = watch.hasUsage || (watch.responded && !isProvidersError(error));
    if (hasBegun)
      return broken(isTransient(error, watch) ? "broke" : "refused", describeError(error, request.model));
    // This replaces the estimate, which would otherwise count as a call whose worker died.
    if (lastProgress) tellProgress({ duration_ms: 0 });
    return { type: "not_begun", error };
  } finally {
    clearInterval(checks);
    unlink();
    await progress;
  }
}

function streamTurn(request: MessageCreateParamsBase, { sdk, watch, signal, price }: Try): Promise<Turn> {
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "anthropic",
    "gen_ai.request.model": request.model,
  };
  return inSpan({ name: `chat ${request.model}`, kind: SpanKind.CLIENT, attributes }, async (span) => {
    const noteSending: Middleware = (sending, next) => {
      watch.wasSent = true;
      return next(sending);
    };
    const options = {
      signal,
      middleware: [noteSending],
      streamIdleTimeout: watch.patience.giveUpWithoutPingsMs,
    };
    const stream = sdk.messages.stream(request, options).once("connect", () => {
      watch.responded = true;
    });
    const streamed = new StreamedArguments();
    const message = await stream
      .on("streamEvent", watch.add)
      .on("streamEvent", streamed.add)
      .finalMessage()
      .finally(() => watch.hasUsage && span.setAttributes(usageAttributes(watch.spending(price))));
    const turn = { ...turnOf(message, price, watch.elapsedMs), ...streamed.applyTo(message.content) };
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

function usageAttributes({ usage }: Spending) {
  return {
    "gen_ai.usage.input_tokens": usage?.input_tokens,
    "gen_ai.usage.output_tokens": usage?.output_tokens,
    "gen_ai.usage.cache_read.input_tokens": usage?.cache_read_tokens,
    "gen_ai.usage.cache_write.input_tokens": usage?.cache_write_tokens,
  };
}

function turnOf(message: Message, price: Price | undefined, duration_ms: number): Omit<Turn, "content"> {
  return {
    type: "turn",
    stop_reason: message.stop_reason ?? "unknown",
    stop_explanation: message.stop_details?.explanation ?? undefined,
    usage: usageOf(message.usage, price),
    duration_ms,
  };
}
