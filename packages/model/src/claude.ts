import Anthropic from "@anthropic-ai/sdk";
import { defaultCredentials } from "@anthropic-ai/sdk/lib/credentials/credential-chain";
import type { MessageCreateParamsBase } from "@anthropic-ai/sdk/resources/messages";
import { pause, whenAborted } from "@tercet/bus";
import { type BrokenCall, type CallEnding, duration, type Presence } from "@tercet/contracts";
import { STREAM_HAS_STALLED } from "@tercet/contracts/wording";
import type { Logger } from "@tercet/runtime";
import { Backoff, delayAfter } from "./backoff.ts";
import { describeError, isTooLong, isTransient, ModelError, retryAfterMs, TooLongError } from "./errors.ts";
import { endless, FIRST_PATIENCE, type Patience, patienceAfter, StreamWatch } from "./stream-watch.ts";
import { type TryContext, tryCall } from "./try-call.ts";

export type ModelRequest = MessageCreateParamsBase;

export interface CallContext extends TryContext {
  log: Logger;
  /** For a call that can be done without: it does not wait out an outage. */
  optional?: boolean;
  /** No other try would follow a stall, so a silent stream is waited for until the call's time limit. */
  isOnlyTry?: boolean;
  /** The latest tries of this very request, if they broke. */
  breaks?: BrokenCall[];
  /** How often a stream of this conversation has stalled. */
  stalls?: number;
  /** Told when the call begins to wait for the provider. */
  onBackoff?(reason: string): Promise<void>;
}

export interface Model {
  /**
   * One call, once the provider takes it on. The caller counts its ending, which comes even if the signal aborts, and
   * decides whether to pay for another. Throws `ModelError` if the provider will never take it on.
   */
  call(request: ModelRequest, context: CallContext): Promise<CallEnding>;
  /** How many input tokens a model takes. */
  windowOf(model: string, signal: AbortSignal): Promise<number>;
}

/** For a model whose window the API does not give. */
const ASSUMED_WINDOW_TOKENS = 200_000;
const ASK_AGAIN_MS = 60_000;

/** A call in hand, as far as it can explain why a run does not move. */
interface OpenCall {
  model: string;
  /** What it is backing off from. */
  fault?: string;
  /** Of the try that is under way. */
  watch?: StreamWatch;
}

function findWait({ model, fault, watch }: OpenCall): string | undefined {
  if (!watch?.looksStalled) return watch?.hasUsage ? undefined : fault;
  const excuse = watch.mayBeThinking ? ", though it may be thinking or writing a long call" : "";
  const { allowedSilenceMs } = watch;
  const next =
    allowedSilenceMs < Infinity
      ? ` The call is tried again after ${duration(allowedSilenceMs)} of that.`
      : "";
  return `${STREAM_HAS_STALLED}: ${model} shows no progress${excuse}.${next}`;
}

/** Claude through the official SDK, which finds its address and credentials in the environment. */
export class Claude implements Model {
  // Retries and spans are ours. Leaving the SDK's on would multiply the first and count tokens twice.
  readonly #sdk = new Anthropic({ maxRetries: 0, openTelemetry: false });
  readonly #backoffs = new Map<string, Backoff>();
  readonly #openCalls = new Set<OpenCall>();
  readonly #windows = new Map<string, Promise<number | null>>();
  readonly #patience: Patience;

  constructor(patience = FIRST_PATIENCE) {
    this.#patience = patience;
  }

  async windowOf(model: string, signal: AbortSignal): Promise<number> {
    const retrieve = () =>
      this.#sdk.models.retrieve(model, undefined, { timeout: 5_000 }).then(
        (info) => info.max_input_tokens,
        () => {
          setTimeout(() => this.#windows.delete(model), ASK_AGAIN_MS).unref();
          return null;
        },
      );
    const known = this.#windows.get(model) ?? retrieve();
    this.#windows.set(model, known);
    const window = await Promise.race([known, whenAborted(signal)]);
    signal.throwIfAborted();
    return window || ASSUMED_WINDOW_TOKENS;
  }

  async hasCredentials(): Promise<boolean> {
    if (this.#sdk.apiKey || this.#sdk.authToken) return true;
    return Boolean(await defaultCredentials({ baseURL: this.#sdk.baseURL, fetch }).catch(() => null));
  }

  /** Whether the API serves a model, and for how long yet. */
  async lifecycleOf(model: string): Promise<string> {
    try {
      return (await this.#sdk.models.retrieve(model, undefined, { timeout: 10_000 })).lifecycle;
    } catch (error) {
      throw new ModelError(describeError(error, model));
    }
  }

  async status(): Promise<Pick<Presence, "has_model_credentials" | "waiting_for_model">> {
    const waiting_for_model = [...this.#openCalls].map(findWait).find(Boolean);
    return { has_model_credentials: await this.hasCredentials(), waiting_for_model };
  }

  call(request: ModelRequest, context: CallContext): Promise<CallEnding> {
    const call: OpenCall = { model: request.model };
    this.#openCalls.add(call);
    return this.#callOnceServed(request, context, call).finally(() => this.#openCalls.delete(call));
  }

  /** The wait has no limit, because an outage costs nothing and is no reason to give up on a run. */
  async #callOnceServed(request: ModelRequest, context: CallContext, call: OpenCall): Promise<CallEnding> {
    const { signal, log, optional, isOnlyTry, breaks = [], stalls = 0, onBackoff } = context;
    const backoff = (!optional && this.#backoffs.get(request.model)) || new Backoff();
    if (!optional) this.#backoffs.set(request.model, backoff);
    call.fault = breaks.at(-1)?.reason ?? backoff.reason;
    // Only a few breaks are paid for, so their delay grows twice as fast, to outlast a short fault.
    if (breaks.length > 0) await pause(delayAfter(2 * breaks.length), signal);
    else if (backoff.reason) await onBackoff?.(backoff.reason);

    const patience = isOnlyTry ? endless(this.#patience) : patienceAfter(stalls, this.#patience);
    for (let failures = 1; ; failures++) {
      const seen = await backoff.wait(signal);
      const watch = new StreamWatch(request, patience);
      call.watch = watch;
      const ending = await tryCall(request, { ...context, sdk: this.#sdk, watch });
      call.watch = undefined;
      if (ending.type === "turn") backoff.succeed();
      if (ending.type !== "not_begun") return ending;

      const { error } = ending;
      const reason = describeError(error, request.model);
      if (optional || !isTransient(error, watch)) {
        backoff.succeed();
        throw new (isTooLong(error) ? TooLongError : ModelError)(reason);
      }
      const retryAfter = retryAfterMs(error);
      backoff.fail(seen, { reason, retryAfterMs: retryAfter });
      call.fault = reason;
      log.warn({ failures }, `Backing off. ${reason}`);
      if (failures === 1) await onBackoff?.(reason);
      // A request that alone keeps failing slows down too, though the others' successes reset the shared delay.
      if (retryAfter === undefined) await pause(delayAfter(failures), signal);
    }
  }
}
