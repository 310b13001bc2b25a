import type {
  Usage as ApiUsage,
  Message,
  MessageCreateParamsBase,
  MessageStreamEvent,
} from "@anthropic-ai/sdk/resources/messages";
import type { ModelCallSpending, Price, Turn } from "@tercet/contracts";
import { chargedBytesOf } from "../prompts/charged-bytes.ts";
import { BYTES_PER_TOKEN } from "../prompts/shorten.ts";
import { usageOf } from "./usage.ts";

/**
 * How long a stream may go without an event. Pings are not events: the SDK drops them, and they would not
 * prove progress.
 */
export interface SilenceLimits {
  /**
   * After this silence, the stream is shown as stalled. A worker's presence and `watch` can take 7 s more to
   * show the stall, and it must be visible before the stream is given up.
   */
  reportStallMs: number;
  /** After this silence, the stream is given up. */
  giveUpMs: number;
  /**
   * Inside a quiet block, the stream is given up after this silence for each token of the request's
   * `max_tokens`.
   */
  quietMsPerToken: number;
  /**
   * If not even a ping comes for this long, the stream is given up, even inside a quiet block. Node's fetch
   * waits no longer than five minutes.
   */
  giveUpWithoutPingsMs: number;
}

export const DEFAULT_SILENCE_LIMITS: SilenceLimits = {
  reportStallMs: 15_000,
  giveUpMs: 25_000,
  // This is enough for a model that runs at half of `UNSEEN_TOKENS_PER_SECOND`.
  quietMsPerToken: 40,
  giveUpWithoutPingsMs: 300_000,
};

/**
 * A slow model or gateway looks like a dead one, so each stall multiplies the limits of the next try by this
 * factor.
 */
const LIMIT_GROWTH_PER_STALL = 3;

export function silenceLimitsAfter(stalls: number, initial: SilenceLimits): SilenceLimits {
  const growth = LIMIT_GROWTH_PER_STALL ** stalls;
  return {
    ...initial,
    giveUpMs: initial.giveUpMs * growth,
    quietMsPerToken: initial.quietMsPerToken * growth,
  };
}

export function withoutGivingUp(silenceLimits: SilenceLimits): SilenceLimits {
  return { ...silenceLimits, giveUpMs: Infinity, quietMsPerToken: Infinity };
}

/**
 * Inside these blocks a healthy model can send only pings for minutes, because its thinking is omitted and a
 * call's arguments are buffered.
 */
const QUIET_BLOCKS = ["thinking", "redacted_thinking", "tool_use"];

/** The assumed speed of the output that a quiet block hides, for estimating its cost. */
const UNSEEN_TOKENS_PER_SECOND = 50;

/** Follows one try's stream: how long it has been silent, and what it has used so far. */
export class StreamWatch {
  /** The request has been handed to the network, so the provider may bill it. */
  wasSent = false;
  /** The provider has accepted the request. */
  responded = false;
  /** The response, whatever its status. */
  response: Response | undefined;
  /** Why the request got no response, if the network is the cause. */
  networkError: unknown;
  readonly silenceLimits: SilenceLimits;
  readonly request: MessageCreateParamsBase;
  readonly #startedAt = performance.now();
  #lastEventAt = this.#startedAt;
  #reportedUsage: Partial<ApiUsage> | undefined;
  #isOutputReported = false;
  #streamedBytes = 0;
  #inQuietBlock = false;
  #quietMs = 0;

  constructor(request: MessageCreateParamsBase, silenceLimits: SilenceLimits) {
    this.request = request;
    this.silenceLimits = silenceLimits;
  }

  readonly recordEvent = (event: MessageStreamEvent, { usage }: Message): void => {
    if (this.#inQuietBlock) this.#quietMs += this.silentMs;
    this.#lastEventAt = performance.now();
    this.#reportedUsage = usage;
    if (event.type === "content_block_start")
      this.#inQuietBlock = QUIET_BLOCKS.includes(event.content_block.type);
    if (event.type === "content_block_stop") this.#inQuietBlock = false;
    if (event.type === "message_delta") this.#isOutputReported = usage.output_tokens > 0;
    if (event.type !== "content_block_delta") return;
    const { delta } = event;
    if (delta.type === "text_delta") this.#streamedBytes += Buffer.byteLength(delta.text);
    if (delta.type === "thinking_delta") this.#streamedBytes += Buffer.byteLength(delta.thinking);
    if (delta.type === "input_json_delta") this.#streamedBytes += Buffer.byteLength(delta.partial_json);
  };

  get hasUsage(): boolean {
    return this.#reportedUsage !== undefined;
  }

  get elapsedMs(): number {
    return Math.round(performance.now() - this.#startedAt);
  }

  get silentMs(): number {
    return performance.now() - this.#lastEventAt;
  }

  get looksStalled(): boolean {
    return this.silentMs >= this.silenceLimits.reportStallMs;
  }

  get mayBeThinking(): boolean {
    return this.#inQuietBlock;
  }

  get allowedSilenceMs(): number {
    const { giveUpMs, quietMsPerToken } = this.silenceLimits;
    return this.#inQuietBlock ? quietMsPerToken * this.request.max_tokens : giveUpMs;
  }

  spending(price: Price | undefined): ModelCallSpending {
    const duration_ms = this.elapsedMs;
    return this.wasSent ? { usage: this.usage(price), duration_ms } : { duration_ms };
  }

  /**
   * What the try has used so far. The provider reports input tokens at the start of a stream and output
   * tokens at the end, so each is estimated until it is reported. A gateway that has no counts leaves them out or
   * sends zeros. The estimates then stand, so that a run's limits still hold.
   */
  usage(price: Price | undefined): Turn["usage"] {
    const reported = this.#reportedUsage ?? {};
    const isInputReported =
      reported.input_tokens || reported.cache_read_input_tokens || reported.cache_creation_input_tokens;
    const input_tokens = isInputReported
      ? (reported.input_tokens ?? 0)
      : Math.ceil(chargedBytesOf(this.request) / BYTES_PER_TOKEN);
    const quietSeconds = (this.#quietMs + (this.#inQuietBlock ? this.silentMs : 0)) / 1000;
    const estimate = Math.max(this.#streamedBytes / BYTES_PER_TOKEN, quietSeconds * UNSEEN_TOKENS_PER_SECOND);
    const estimatedOutputTokens = this.#isOutputReported
      ? 0
      : Math.min(Math.ceil(estimate), this.request.max_tokens);
    const output_tokens = Math.max(reported.output_tokens ?? 0, estimatedOutputTokens);
    return usageOf({ ...reported, input_tokens, output_tokens }, price);
  }
}
