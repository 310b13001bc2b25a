import Anthropic from "@anthropic-ai/sdk";
import { defaultCredentials } from "@anthropic-ai/sdk/lib/credentials/credential-chain";
import type { MessageCreateParamsBase } from "@anthropic-ai/sdk/resources/messages";
import { formatDuration, sleep, whenAborted } from "@tercet/base";
import type { BrokenModelCall, ModelCallEnding, Presence } from "@tercet/contracts";
import { STREAM_HAS_STALLED } from "@tercet/run";
import type { Logger } from "@tercet/runtime";
import { Backoff, delayAfter } from "./backoff.ts";
import { describeError, isTooLong, isTransient, ModelError, retryAfterMs, TooLongError } from "./errors.ts";
import {
  DEFAULT_SILENCE_LIMITS,
  type SilenceLimits,
  StreamWatch,
  silenceLimitsAfter,
  withoutGivingUp,
} from "./stream-watch.ts";
import { type TryContext, tryCall } from "./try-call.ts";

export type ModelRequest = MessageCreateParamsBase;

export interface CallContext extends TryContext {
  log: Logger;
  /** Set for a call that the caller can do without. Such a call fails instead of waiting out an outage. */
  isOptional?: boolean;
  /**
   * Set if no other try would follow a stall. A silent stream is then waited for until the call's time limit.
   */
  isOnlyTry?: boolean;
  /** The latest tries of this same request, if their streams broke. */
  breaks?: BrokenModelCall[];
  /** How many times a stream of this conversation has stalled. */
  stalls?: number;
  /** Called when the call begins to wait for the provider. */
  onBackoff?(reason: string): Promise<void>;
}

export interface Model {
  /**
   * Makes one call, waiting until the provider accepts it. The call's ending is returned even if the signal
   * aborts, so that the caller can count its cost and decide whether to pay for another call. Throws
   * `ModelError` if the provider will never accept the call.
   */
  call(request: ModelRequest, context: CallContext): Promise<ModelCallEnding>;
  /** The most input tokens that a model accepts. */
  fetchContextWindow(model: string, signal: AbortSignal): Promise<number>;
}

/** This is used when the API does not give a model's context window. */
const ASSUMED_WINDOW_TOKENS = 200_000;
const WINDOW_LOOKUP_RETRY_MS = 60_000;

/** What is known about a call in progress that can explain why its run is waiting. */
interface OpenCall {
  model: string;
  /** The error that the call is backing off from. */
  fault?: string;
  /** Follows the stream of the try that is under way. */
  watch?: StreamWatch;
}

function describeWait({ model, fault, watch }: OpenCall): string | undefined {
  if (!watch?.looksStalled) return watch?.hasUsage ? undefined : fault;
  const caveat = watch.mayBeThinking ? ", though it may be thinking or writing a long call" : "";
  const { allowedSilenceMs } = watch;
  const retryNotice =
    allowedSilenceMs < Infinity
      ? ` The call is tried again after ${formatDuration(allowedSilenceMs)} of that.`
      : "";
  return `${STREAM_HAS_STALLED}: ${model} shows no progress${caveat}.${retryNotice}`;
}

/** Claude through the official SDK, which finds its address and credentials in the environment. */
export class Claude implements Model {
  // Tercet does its own retries and spans. Leaving the SDK's on would multiply the retries and count tokens
  // twice.
  readonly #sdk = new Anthropic({ maxRetries: 0, openTelemetry: false });
  readonly #backoffs = new Map<string, Backoff>();
  readonly #openCalls = new Set<OpenCall>();
  readonly #windows = new Map<string, Promise<number | null>>();
  readonly #silenceLimits: SilenceLimits;

  constructor(silenceLimits = DEFAULT_SILENCE_LIMITS) {
    this.#silenceLimits = silenceLimits;
  }

  async fetchContextWindow(model: string, signal: AbortSignal): Promise<number> {
    const retrieve = () =>
      this.#sdk.models.retrieve(model, undefined, { timeout: 5_000 }).then(
        (info) => info.max_input_tokens,
        () => {
          setTimeout(() => this.#windows.delete(model), WINDOW_LOOKUP_RETRY_MS).unref();
          return null;
        },
      );
    const pendingWindow = this.#windows.get(model) ?? retrieve();
    this.#windows.set(model, pendingWindow);
    const window = await Promise.race([pendingWindow, whenAborted(signal)]);
    signal.throwIfAborted();
    return window || ASSUMED_WINDOW_TOKENS;
  }

  async probeCredentials(): Promise<boolean> {
    if (this.#sdk.apiKey || this.#sdk.authToken) return true;
    return Boolean(await defaultCredentials({ baseURL: this.#sdk.baseURL, fetch }).catch(() => null));
  }

  /** Asks the API where a model is in its lifecycle, such as active or retired. */
  async fetchLifecycle(model: string): Promise<string> {
    try {
      return (await this.#sdk.models.retrieve(model, undefined, { timeout: 10_000 })).lifecycle;
    } catch (error) {
      throw new ModelError(describeError(error, model));
    }
  }

  async status(): Promise<Pick<Presence, "has_model_credentials" | "waiting_for_model">> {
    const waiting_for_model = [...this.#openCalls].map(describeWait).find(Boolean);
    return { has_model_credentials: await this.probeCredentials(), waiting_for_model };
  }

  call(request: ModelRequest, context: CallContext): Promise<ModelCallEnding> {
    const call: OpenCall = { model: request.model };
    this.#openCalls.add(call);
    return this.#callWithBackoff(request, context, call).finally(() => this.#openCalls.delete(call));
  }

  /**
   * Tries until the provider accepts the call. The wait has no limit, because an outage costs nothing and is
   * no reason to give up on a run.
   */
  async #callWithBackoff(
    request: ModelRequest,
    context: CallContext,
    call: OpenCall,
  ): Promise<ModelCallEnding> {
    const { signal, log, isOptional, isOnlyTry, breaks = [], stalls = 0, onBackoff } = context;
    const backoff = (!isOptional && this.#backoffs.get(request.model)) || new Backoff();
    if (!isOptional) this.#backoffs.set(request.model, backoff);
    call.fault = breaks.at(-1)?.reason ?? backoff.reason;
    // Only a few broken streams in a row are allowed, because each may be billed. Their delay grows twice as
    // fast as usual, so that those few tries outlast a short fault.
    if (breaks.length > 0) await sleep(delayAfter(2 * breaks.length), signal);
    else if (backoff.reason) await onBackoff?.(backoff.reason);

    const silenceLimits = isOnlyTry
      ? withoutGivingUp(this.#silenceLimits)
      : silenceLimitsAfter(stalls, this.#silenceLimits);
    for (let failures = 1; ; failures++) {
      const failuresSeen = await backoff.wait(signal);
      const watch = new StreamWatch(request, silenceLimits);
      call.watch = watch;
      const ending = await tryCall(request, { ...context, sdk: this.#sdk, watch });
      call.watch = undefined;
      if (ending.type === "turn") backoff.recordSuccess();
      if (ending.type !== "not_begun") return ending;

      const { error } = ending;
      const reason = describeError(error, request.model);
      if (isOptional || !isTransient(error, watch)) {
        backoff.recordSuccess();
        throw new (isTooLong(error) ? TooLongError : ModelError)(reason);
      }
      const retryAfter = retryAfterMs(error);
      backoff.recordFailure(failuresSeen, { reason, retryAfterMs: retryAfter });
      call.fault = reason;
      log.warn({ failures }, `Backing off. ${reason}`);
      if (failures === 1) await onBackoff?.(reason);
      // Other requests' successes reset the shared delay, so a request that keeps failing also waits by its
      // own count.
      if (retryAfter === undefined) await sleep(delayAfter(failures), signal);
    }
  }
}
