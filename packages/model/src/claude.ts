import Anthropic from "@anthropic-ai/sdk";
import { defaultCredentials } from "@anthropic-ai/sdk/lib/credentials/credential-chain";
import type { Message, MessageCreateParamsBase } from "@anthropic-ai/sdk/resources/messages";
import { pause, whenAborted, withinTime } from "@tercet/bus";
import type { Presence, Price, Turn } from "@tercet/contracts";
import { contentAttributes, inSpan, type Logger, SpanKind } from "@tercet/runtime";
import { Backoff, delayAfter } from "./backoff.ts";
import { describeError, isTooLong, isTransient, ModelError, retryAfterMs, TooLongError } from "./errors.ts";
import { StreamedArguments } from "./tool-uses.ts";
import { usageOf } from "./usage.ts";

export type ModelRequest = MessageCreateParamsBase;

export interface CallContext {
  signal: AbortSignal;
  log: Logger;
  price?: Price;
  /** For each try. Waiting for the provider does not count. */
  timeLimitMs?: number;
  /** For a call that can be done without: it is tried once, and does not wait out an outage. */
  optional?: boolean;
  /** Told when the call begins to wait for the provider. */
  onBackoff?(reason: string): Promise<void>;
}

export interface Model {
  /** One whole turn. Throws `ModelError` when there will be none. */
  call(request: ModelRequest, context: CallContext): Promise<Turn | "cut_off">;
  /** How many input tokens a model takes. */
  windowOf(model: string, signal: AbortSignal): Promise<number>;
}

/** For a model whose window the API does not give. */
const ASSUMED_WINDOW_TOKENS = 200_000;
const ASK_AGAIN_MS = 60_000;

/** Claude through the official SDK, which finds its address and credentials in the environment. */
export class Claude implements Model {
  // Retries and spans are ours. Leaving the SDK's on would multiply the first and count tokens twice.
  readonly #sdk = new Anthropic({ maxRetries: 0, openTelemetry: false });
  readonly #backoffs = new Map<string, Backoff>();

  readonly #windows = new Map<string, Promise<number | null>>();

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
    const waiting = [...this.#backoffs.values()].find(({ reason }) => reason);
    return { has_model_credentials: await this.hasCredentials(), waiting_for_model: waiting?.reason };
  }

  /** The one retry layer. It has no limit, because an outage is no reason to give up on a run. */
  async call(request: ModelRequest, context: CallContext): Promise<Turn | "cut_off"> {
    const { signal, log, price, timeLimitMs = Infinity, onBackoff } = context;
    const backoff = (!context.optional && this.#backoffs.get(request.model)) || new Backoff();
    if (!context.optional) this.#backoffs.set(request.model, backoff);
    if (backoff.reason) await onBackoff?.(backoff.reason);

    for (let failures = 1; ; failures++) {
      const seen = await backoff.wait(signal);
      const response = { responded: false };
      try {
        const turn = await withinTime(timeLimitMs, signal, (limited) =>
          this.#stream(request, response, { signal: limited, price }),
        );
        if (turn !== "cut_off") backoff.succeed();
        return turn;
      } catch (error) {
        signal.throwIfAborted();
        const reason = describeError(error, request.model);
        if (context.optional || !isTransient(error, response)) {
          backoff.succeed();
          throw new (isTooLong(error) ? TooLongError : ModelError)(reason);
        }
        const retryAfter = retryAfterMs(error);
        backoff.fail(seen, { reason, retryAfterMs: retryAfter });
        log.warn({ failures }, `Backing off. ${reason}`);
        if (failures === 1) await onBackoff?.(reason);
        // A request that alone keeps failing slows down too, though the others' successes reset the shared delay.
        if (retryAfter === undefined) await pause(delayAfter(failures), signal);
      }
    }
  }

  #stream(
    request: ModelRequest,
    response: { responded: boolean },
    { signal, price }: Pick<CallContext, "signal" | "price">,
  ): Promise<Turn> {
    const attributes = {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "anthropic",
      "gen_ai.request.model": request.model,
    };
    return inSpan({ name: `chat ${request.model}`, kind: SpanKind.CLIENT, attributes }, async (span) => {
      const started = performance.now();
      const stream = this.#sdk.messages.stream(request, { signal }).once("connect", () => {
        response.responded = true;
      });
      const streamed = new StreamedArguments();
      const message = await stream.on("streamEvent", streamed.add).finalMessage();
      const turn = {
        ...turnOf(message, price, performance.now() - started),
        ...streamed.applyTo(message.content),
      };
      span.setAttributes({
        "gen_ai.response.finish_reasons": [turn.stop_reason],
        "gen_ai.usage.input_tokens": turn.usage.input_tokens,
        "gen_ai.usage.output_tokens": turn.usage.output_tokens,
        "gen_ai.usage.cache_read.input_tokens": turn.usage.cache_read_tokens,
        "gen_ai.usage.cache_write.input_tokens": turn.usage.cache_write_tokens,
        ...contentAttributes(() => ({
          "gen_ai.input.messages": JSON.stringify(request.messages.slice(-1)),
          "gen_ai.output.messages": JSON.stringify([{ role: "assistant", content: turn.content }]),
        })),
      });
      return turn;
    });
  }
}

function turnOf(message: Message, price: Price | undefined, durationMs: number): Omit<Turn, "content"> {
  return {
    type: "turn",
    stop_reason: message.stop_reason ?? "unknown",
    stop_explanation: message.stop_details?.explanation ?? undefined,
    usage: usageOf(message.usage, price),
    duration_ms: Math.round(durationMs),
  };
}
