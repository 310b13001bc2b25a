import { formatDuration, sleep } from "@tercet/base";
import type { Providers } from "@tercet/config";
import type { BrokenModelCall, ModelCallEnding, ModelChoice, Presence, Turn } from "@tercet/contracts";
import { describeModel, STREAM_HAS_STALLED } from "@tercet/run";
import type { Logger, TaskSlot } from "@tercet/runtime";
import { Endpoints } from "../providers/endpoints.ts";
import type { ModelLimits } from "../providers/model-limits.ts";
import { type ModelRequest, requestBodyOf } from "../providers/request-body.ts";
import { Backoff, delayAfter } from "./backoff.ts";
import {
  isLackOfCredentials,
  isRefusalOfCredentials,
  isTooLong,
  isTransient,
  retryAfterMs,
} from "./classify-error.ts";
import { describeError } from "./describe-error.ts";
import { ModelError, TooLongError } from "./errors.ts";
import {
  DEFAULT_SILENCE_LIMITS,
  type SilenceLimits,
  StreamWatch,
  silenceLimitsAfter,
  withoutGivingUp,
} from "./stream-watch.ts";
import { type TryContext, tryCall } from "./try-call.ts";

export interface CallContext extends TryContext {
  log: Pick<Logger, "warn">;
  slot?: TaskSlot;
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
  fetchContextWindow(choice: ModelChoice, signal: AbortSignal): Promise<number>;
}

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

/** A truncated turn is asked for again with twice the room, unless the role has set the room or the model has no more. */
function withRaisedLimit(
  turn: Turn,
  { choice, max_tokens }: ModelRequest,
  { maxOutputTokens }: ModelLimits,
): Turn {
  const canRaise =
    turn.stop_reason === "max_tokens" && !choice.max_output_tokens && max_tokens < maxOutputTokens;
  return canRaise ? { ...turn, raised_max_tokens: Math.min(2 * max_tokens, maxOutputTokens) } : turn;
}

/** The models of the config's providers, through the official SDKs. */
export class Claude implements Model {
  readonly endpoints: Endpoints;
  readonly #backoffs = new Map<string, Backoff>();
  readonly #openCalls = new Set<OpenCall>();
  readonly #silenceLimits: SilenceLimits;

  constructor(providers: Providers, silenceLimits = DEFAULT_SILENCE_LIMITS) {
    this.endpoints = new Endpoints(providers);
    this.#silenceLimits = silenceLimits;
  }

  async fetchContextWindow(choice: ModelChoice, signal: AbortSignal): Promise<number> {
    const endpoint = await this.endpoints.load(choice);
    return (await endpoint.fetchLimits(choice.model, signal)).windowTokens;
  }

  async status(): Promise<Pick<Presence, "has_model_credentials" | "waiting_for_model">> {
    const waiting_for_model = [...this.#openCalls].map(describeWait).find(Boolean);
    return { has_model_credentials: await this.endpoints.probeAnyIsUsable(), waiting_for_model };
  }

  call(request: ModelRequest, context: CallContext): Promise<ModelCallEnding> {
    const call: OpenCall = { model: describeModel(request.choice) };
    this.#openCalls.add(call);
    const ending = this.#callWithBackoff(request, context, call).finally(() => this.#openCalls.delete(call));
    return context.slot?.watchForHoldUp(() => describeWait(call) !== undefined, ending) ?? ending;
  }

  /**
   * Tries until the provider accepts the call. The wait has no limit, because an outage costs nothing and is
   * no reason to give up on a run.
   */
  async #callWithBackoff(
    wanted: ModelRequest,
    context: CallContext,
    call: OpenCall,
  ): Promise<ModelCallEnding> {
    const { signal, log, isOptional, isOnlyTry, breaks = [], stalls = 0, onBackoff } = context;
    const endpoint = await this.endpoints.load(wanted.choice);
    const backoff = (!isOptional && this.#backoffs.get(call.model)) || new Backoff();
    if (!isOptional) this.#backoffs.set(call.model, backoff);
    call.fault = breaks.at(-1)?.reason ?? backoff.reason;
    // Only a few broken streams in a row are allowed, because each may be billed. Their delay grows twice as
    // fast as usual, so that those few tries outlast a short fault.
    if (breaks.length > 0) await sleep(delayAfter(2 * breaks.length), signal);
    else if (backoff.reason) await onBackoff?.(backoff.reason);

    const silenceLimits = isOnlyTry
      ? withoutGivingUp(this.#silenceLimits)
      : silenceLimitsAfter(stalls, this.#silenceLimits);
    let hasFreshToken = false;
    for (let failures = 0; ; ) {
      const failuresSeen = await backoff.wait(signal);
      const limits = await endpoint.fetchLimits(wanted.choice.model, signal);
      const request = { ...wanted, max_tokens: Math.min(wanted.max_tokens, limits.maxOutputTokens) };
      const body = requestBodyOf(request, endpoint);
      const watch = new StreamWatch(body, silenceLimits);
      call.watch = watch;
      const ending = await tryCall(body, { ...context, endpoint, watch });
      call.watch = undefined;
      if (ending.type === "turn") {
        backoff.recordSuccess();
        return withRaisedLimit(ending, request, limits);
      }
      if (ending.type !== "not_begun") return ending;

      const { error } = ending;
      const lacksCredentials = isLackOfCredentials(error, watch);
      const mayRenew = (lacksCredentials || isRefusalOfCredentials(error)) && endpoint.client.dropToken();
      const shouldRenew: boolean = mayRenew && !lacksCredentials && !hasFreshToken;
      hasFreshToken = shouldRenew;
      if (shouldRenew) continue;

      const description = describeError(error, { endpoint, watch });
      // Credentials that once worked and cannot be renewed are an outage. Credentials that never worked are a mistake.
      if (isOptional || !(lacksCredentials ? endpoint.hasAnswered : isTransient(error, watch))) {
        backoff.recordSuccess();
        throw new (isTooLong(error, body, limits.windowTokens) ? TooLongError : ModelError)(description);
      }
      failures++;
      const reason = endpoint.hasAnswered
        ? description
        : `${description} To try a setting, run: tercet doctor`;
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
