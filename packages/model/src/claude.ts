import { setTimeout } from "node:timers/promises";
import Anthropic from "@anthropic-ai/sdk";
import { defaultCredentials } from "@anthropic-ai/sdk/lib/credentials/credential-chain";
import type { Message, MessageCreateParamsBase } from "@anthropic-ai/sdk/resources/messages";
import { type JsonObject, messageOf, type Turn } from "@tercet/contracts";
import { contentAttributes, inSpan, type Logger, SpanKind } from "@tercet/runtime";
import { describeError, isTransient, ModelError, retryAfterMs } from "./errors.ts";
import { usageOf } from "./prices.ts";

export type ModelRequest = MessageCreateParamsBase;

export interface CallContext {
  signal: AbortSignal;
  log: Logger;
}

export interface Model {
  /** One whole turn. Throws `ModelError` when there will be none. */
  call(request: ModelRequest, context: CallContext): Promise<Turn>;
}

const MAX_RETRIES = 6;
const FIRST_RETRY_MS = 500;

/** Claude through the official SDK, which finds its address and credentials in the environment. */
export class Claude implements Model {
  // Retries and spans are ours. Leaving the SDK's on would multiply the first and count tokens twice.
  readonly #sdk = new Anthropic({ maxRetries: 0, openTelemetry: false });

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

  async call(request: ModelRequest, { signal, log }: CallContext): Promise<Turn> {
    for (let retries = 0; ; retries++) {
      try {
        return await this.#stream(request, signal);
      } catch (error) {
        signal.throwIfAborted();
        if (!isTransient(error) || retries === MAX_RETRIES)
          throw new ModelError(describeError(error, request.model));
        const waitMs = retryAfterMs(error) ?? FIRST_RETRY_MS * 2 ** retries * (0.5 + Math.random() / 2);
        log.warn({ wait_ms: Math.round(waitMs) }, `The model call will be made again: ${messageOf(error)}`);
        await setTimeout(waitMs, undefined, { signal });
      }
    }
  }

  #stream(request: ModelRequest, signal: AbortSignal): Promise<Turn> {
    const attributes = {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "anthropic",
      "gen_ai.request.model": request.model,
    };
    return inSpan({ name: `chat ${request.model}`, kind: SpanKind.CLIENT, attributes }, async (span) => {
      const started = performance.now();
      const message = await this.#sdk.messages.stream(request, { signal }).finalMessage();
      const turn = turnOf(message, request.model, performance.now() - started);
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

function turnOf(message: Message, model: string, durationMs: number): Turn {
  // Through JSON, so that the turn in memory is the one that a resumed attempt reads back.
  const content: JsonObject[] = JSON.parse(JSON.stringify(message.content));
  return {
    type: "turn",
    content,
    stop_reason: message.stop_reason ?? "unknown",
    stop_explanation: message.stop_details?.explanation ?? undefined,
    usage: usageOf(model, message.usage),
    duration_ms: Math.round(durationMs),
  };
}
